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

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        message = self.template % self.values
        return f"{place}: {message}" if place else message

    def to_record(self) -> dict[str, Any]:
        """JSON that PostgreSQL takes, although the values may quote a damaged file."""
        values = {k: _storable(v) if isinstance(v, str) else v for k, v in self.values.items()}
        return self._replace(values=values, file=_storable(self.file))._asdict()


def _storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


class InputError(Exception):
    """A problem that stops the work in hand. Commands and pages show it without a traceback."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
