"""What the readers of documents are told, and what they give."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nlp.document import Document, RawDocument, Turn
from nlp.problems import Problem, gettext_noop

UNOPENED = gettext_noop("The file cannot be opened (%(reason)s). Check its name and permissions.")


class Reading(NamedTuple):
    """How the user wants a file to be read. None leaves a choice to the reader."""

    unit: str | None = None  # a document of plain text: "file", "paragraph" or "line"
    header_row: int | None = None  # 0 if a table has no header
    text_column: str | None = None
    title_column: str | None = None
    keep_columns: Sequence[str] = ()  # those that go with their document
    dialogue: bool | None = None
    speaker_column: str | None = None
    dialogue_column: str | None = None  # tells one dialogue's rows from another's
    # The columns were named for several files at once, so this one need not have them.
    is_shared: bool = False


class Found(NamedTuple):
    """A document, and where it was."""

    id: str
    text: str
    file: str
    line: int | None
    analysed: Document | None = None  # when the file was KNP
    turns: tuple[Turn, ...] = ()
    title_end: int = 0
    metadata: Mapping[str, str] = {}  # its cells of the columns to keep
    split: str = ""  # train, dev or test, if its corpus lists it

    @property
    def raw(self) -> RawDocument:
        return RawDocument(self.id, self.text, self.turns, self.title_end)


class FileReport(NamedTuple):
    """How a file, or a sheet of a workbook, is read. It comes before the file's documents."""

    file: str
    kind: str  # text, table, json, page, knp or list
    encoding: str = ""
    unit: str = ""
    header_row: int = 0
    columns: Sequence[str] = ()
    text_column: str = ""
    speaker_column: str = ""
    other_prose: Sequence[str] = ()  # columns that could have been the text as well


class FileProblem(Problem):
    """A problem that cost a whole file, or all the rest of it."""

    __slots__ = ()


class PassedOver(Problem):
    """Why a whole file or sheet was not read, when that is no fault."""

    __slots__ = ()


class Note(Problem):
    """Something that the user should know, although nothing was left out."""

    __slots__ = ()


Item = Found | FileReport | Problem


def unopened(error: OSError, file: str) -> FileProblem:
    return FileProblem(UNOPENED, {"reason": error.strerror or type(error).__name__}, file)


def first_words(text: str) -> str:
    """The start of a text on one line, by which a person can recognise it in a report."""
    words = " ".join(text[:200].split())
    return words if len(words) <= 40 else f"{words[:40]}…"
