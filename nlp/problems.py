"""What is wrong with an input, in words that the site can translate."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def gettext_noop(template: str) -> str:
    """Mark a message for the site's catalogue; Django finds it by this name."""
    return template


class Problem(NamedTuple):
    """Why a file or a document was left out. The message names the cause and the remedy."""

    template: str  # marked with gettext_noop, with %(name)s placeholders
    values: Mapping[str, str | int] = {}
    file: str = ""
    line: int | None = None
    document: str = ""  # its id, where a file's name and line may not show which is meant

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        message = self.template % self.values
        message = f"[{self.document}] {message}" if self.document else message
        return f"{place}: {message}" if place else message

    def to_record(self) -> dict[str, Any]:
        """The problem as JSON that a database takes, even if it quotes a damaged file."""
        values = {k: storable(v) if isinstance(v, str) else v for k, v in self.values.items()}
        file, document = storable(self.file), storable(self.document)
        return self._replace(values=values, file=file, document=document)._asdict()


def storable(text: str) -> str:
    """The text with U+FFFD for NUL and for undecoded bytes, which PostgreSQL refuses."""
    return _UNSTORABLE.sub("\ufffd", text)


class InputError(Exception):
    """A problem that stops the work in hand. Commands and pages show it without a traceback."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
