"""CSV, TSV and Excel as people save them: any separator, empty rows, a title above the header."""

import csv
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from nlp.formats import limits
from nlp.formats.files.encoding import BROKEN_CHARACTERS, is_broken, read_lines
from nlp.formats.records import unopened
from nlp.formats.tables import workbooks
from nlp.problems import InputError, Problem, gettext_noop

Row = tuple[int, list[str]]  # the line that it starts on, and its cells
IsHeader = Callable[[list[str]], bool]

OPEN_QUOTE = gettext_noop(
    "A quotation mark on this line is never closed, so the file was read no further. "
    "Close it, or save the file again from a spreadsheet."
)

_SEPARATORS = "\t,;|"
_ONE_COLUMN = "\n"  # a separator that divides no line
_SAMPLE_LINES = 200
_SAMPLE_ROWS = 50

csv.field_size_limit(limits.LINE_CHARACTERS + 1)


def read_table(path: Path, name: str, *, is_header: IsHeader | None = None) -> Iterator[Row]:
    """The header, then each row that is not empty; cells are stripped and none is missing.

    Rows above the one that `is_header` accepts are left out. If it accepts none, only the first
    few rows are given, for the caller to say what it expected. Of a workbook, one sheet is read:
    the first with such a header. A file that cannot be read raises InputError.
    """
    try:
        with path.open("rb") as stream:
            unheaded: list[Row] = []
            for rows in read_sheets(stream, name, is_header):
                top = list(islice(rows, 1))
                if top and (is_header is None or is_header(_stripped(top[0][1]))):
                    yield from _tidied(chain(top, rows), name)
                    return
                unheaded = unheaded or top + first_rows(rows)
            yield from _tidied(unheaded, name)
    except OSError as error:
        raise InputError(unopened(error, name)) from None


def column_name(cell: str) -> str:
    """A header cell without the differences of letter case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("_", " ").split())


def read_sheets(
    stream: IO[bytes], file: str, is_header: IsHeader | None
) -> Iterator[Iterator[Row]]:
    """Each sheet's rows from its header on, with cells exactly as they were typed."""
    if file.lower().endswith(workbooks.SUFFIXES):
        for rows in workbooks.read_sheets(stream, file):
            yield _from_header(rows, is_header)
    else:
        yield read_separated(read_lines(stream, file), file, is_header)


def read_separated(lines: Iterator[str], file: str, is_header: IsHeader | None) -> Iterator[Row]:
    sample = limits.sample(lines, _SAMPLE_LINES, len)
    separator = _separator(sample, file, is_header)
    return _from_header(_split(chain(sample, lines), separator, file), is_header)


def first_rows(rows: Iterator[Row]) -> list[Row]:
    return limits.sample(rows, _SAMPLE_ROWS, lambda row: len(",".join(row[1])))


def filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _stripped(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _tidied(rows: Iterable[Row], file: str) -> Iterator[Row]:
    width = 0
    for line, cells in rows:
        if is_broken("".join(cells)):
            raise InputError(Problem(BROKEN_CHARACTERS, file=file, line=line))
        width = width or len(cells)
        yield line, _stripped(cells) + [""] * (width - len(cells))


def _from_header(rows: Iterator[Row], is_header: IsHeader | None) -> Iterator[Row]:
    rows = (row for row in rows if "".join(row[1]).strip())
    top = first_rows(rows)
    header = _header(top, is_header)
    if header is None:
        yield from chain(top, rows)
    else:
        yield header
        # Files that were joined repeat their header.
        yield from (row for row in chain(top, rows) if row[0] > header[0] and row[1] != header[1])


def _header(rows: list[Row], is_header: IsHeader | None) -> Row | None:
    """The fullest row that passes, since a title can be one of the header's words."""
    passing = (row for row in rows if is_header and is_header(_stripped(row[1])))
    return max(passing, key=lambda row: filled(row[1]), default=None)


def _separator(sample: list[str], file: str, is_header: IsHeader | None) -> str:
    """The one that reveals the header, or else gives most rows the same number of cells."""

    def merit(separator: str) -> tuple[int, int]:
        rows = [row for row in _split(sample, separator, file) if filled(row[1])]
        if header := _header(rows, is_header):
            return len(header[1]), 0
        widths = Counter(len(cells) for _, cells in rows)
        # A comma in one sentence of many does not make a second column.
        agreeing = max((count for width, count in widths.items() if width > 1), default=0)
        return 0, agreeing if agreeing > widths[1] else 0

    return max(_ONE_COLUMN + _SEPARATORS, key=merit)


def _split(lines: Iterable[str], separator: str, file: str) -> Iterator[Row]:
    """Rows by CSV's rules; a line that breaks them is taken as typed, as in unquoted TSV."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []
    number, reread = 1, 0

    def following() -> Iterator[str]:
        size = 0
        while size < limits.LINE_CHARACTERS and (
            line := again.popleft() if again else next(source, "")
        ):
            size += len(line)
            taken.append(line)
            yield line

    delimiter = "\x1f" if separator == _ONE_COLUMN else separator
    while line := again.popleft() if again else next(source, ""):
        cells = line.removesuffix("\n").split(separator)
        if '"' in line:
            records = csv.reader(
                chain([line], following()), delimiter=delimiter, skipinitialspace=True, strict=True
            )
            try:
                cells = next(records)
            except csv.Error:
                reread += len(taken)
                if reread > 10 * number + limits.LINE_CHARACTERS:
                    raise InputError(Problem(OPEN_QUOTE, file=file, line=number)) from None
                again.extendleft(reversed(taken))
                taken.clear()
        yield number, cells
        number += 1 + len(taken)
        taken.clear()
