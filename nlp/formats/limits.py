"""How large an input may be. docs/input.md states these for users."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from nlp.problems import InputError, Problem, gettext_noop

Item = TypeVar("Item")

MEGABYTE = 1024 * 1024

FILE_BYTES = 1024 * MEGABYTE  # a file, or all that an archive unpacks to
WORKBOOK_BYTES = 256 * MEGABYTE  # a workbook, unpacked, since its strings are held in memory
WHOLE_FILE_CHARACTERS = 4_000_000  # a web page or a JSON value, which are parsed whole
ARCHIVE_FILES = 200_000
COLUMNS = 1000  # of a table, or fields of JSON records; those after them are not looked at
FILE_LINES = 20_000_000
LINE_CHARACTERS = 4_000_000
DOCUMENT_CHARACTERS = 200_000
ID_CHARACTERS = 180
KNP_SENTENCE_CHARACTERS = 2_000  # the sentence splitter cuts those of raw text much shorter
KNP_DOCUMENT_CHARACTERS = 30_000_000  # KNP writes some hundred characters for each one of text

LARGE_FILE = gettext_noop(
    "The file holds more than %(limit)s MB when unpacked. Divide it into smaller files."
)
LONG_DOCUMENT = gettext_noop(
    "The document is longer than %(limit)s characters. Divide it into shorter documents."
)
LONG_LINE = gettext_noop(
    "This line is longer than %(limit)s characters, so the file was read no further. "
    "Put each document on a line of its own."
)
MANY_LINES = gettext_noop(
    "The file has more than %(limit)s lines, and was read no further. Divide it into smaller files."
)


def long_document(file: str, line: int | None) -> Problem:
    return Problem(LONG_DOCUMENT, {"limit": DOCUMENT_CHARACTERS}, file, line)


def check_size(size: int, limit: int, file: str) -> None:
    """Raise InputError if a size in bytes is past its limit."""
    if size > limit:
        raise InputError(Problem(LARGE_FILE, {"limit": limit // MEGABYTE}, file))


def checked_lines(lines: Iterator[str], file: str) -> Iterator[str]:
    """A file's lines, until one is too long or one too many, which raises InputError."""
    for number, line in enumerate(lines, 1):
        if number > FILE_LINES:
            raise InputError(Problem(MANY_LINES, {"limit": FILE_LINES}, file, number))
        if len(line) - line.endswith("\n") > LINE_CHARACTERS:
            raise InputError(Problem(LONG_LINE, {"limit": LINE_CHARACTERS}, file, number))
        yield line


def sample(items: Iterator[Item], count: int, size: Callable[[Item], int]) -> list[Item]:
    """The first `count` items, or fewer if they are so large that holding them would be a risk."""
    taken, total = [], 0
    for item in items:
        taken.append(item)
        total += size(item)
        if len(taken) == count or (total > MEGABYTE and len(taken) > 1):
            break
    return taken
