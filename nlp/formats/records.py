"""What the readers of documents give."""

from typing import NamedTuple

from nlp.document import Document
from nlp.problems import Problem, gettext_noop

UNOPENED = gettext_noop("The file cannot be opened (%(reason)s). Check its name and permissions.")


class Found(NamedTuple):
    """A document, and where it was."""

    id: str
    text: str
    file: str
    line: int | None
    analysed: Document | None = None  # when the file was KNP


class Assumed(NamedTuple):
    """What was taken to be one document of a plain-text file: "file", "paragraph" or "line"."""

    file: str
    unit: str


class FileProblem(Problem):
    """A problem that cost a whole file, or all the rest of it."""

    __slots__ = ()


def unopened(error: OSError, file: str) -> FileProblem:
    return FileProblem(UNOPENED, {"reason": error.strerror or type(error).__name__}, file)
