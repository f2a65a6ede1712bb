"""Read the rows of CSV, TSV and Excel files as people save them, with any separator."""

import csv
import re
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
from nlp.formats.tables.cells import pattern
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
_IN_AMOUNT = re.compile(r"(?<=[^\0-\x7f])\d{1,3}(?:,\d{3})+(?!\d)")  # 本を1,000円で
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}[^\0-\x7f])")

csv.field_size_limit(limits.LINE_CHARACTERS + 1)


def read_table(
    path: Path, name: str, *, is_header: IsHeader | None = None, left_out: list[int] | None = None
) -> Iterator[Row]:
    """The header, then each row that is not empty; cells are stripped and none is missing.

    The header is the first row that `is_header` accepts, and rows above it are left out. If it
    accepts none, only the first few rows are given, for the caller to say what it expected. Of a
    workbook, the first sheet with such a header is read. An unreadable file raises InputError.
    `left_out` is given the line of every other row: titles, repeated headers, other sheets' rows.
    """
    left_out = [] if left_out is None else left_out
    try:
        with path.open("rb") as stream:
            unheaded: list[Row] = []
            for sheet in (sheets := _sheets(stream, name, is_header)):
                rows = _from_header(sheet, is_header, left_out)
                top = list(islice(rows, 1))
                if top and (is_header is None or is_header(_stripped(top[0][1]))):
                    yield from _tidied(chain(top, rows), name)
                    left_out += [line for other in sheets for line, _ in other]
                    return
                top += _first_rows(rows)
                unheaded = unheaded or top
                if name.lower().endswith(workbooks.SUFFIXES):  # a later sheet may have the header
                    left_out += [line for line, _ in chain(top, rows)]
            yield from _tidied(unheaded, name)
    except OSError as error:
        raise InputError(unopened(error, name)) from None


def column_name(cell: str) -> str:
    """A header cell without the differences of letter case, width and spacing."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("_", " ").split())


def filled(cells: list[str]) -> int:
    """How many of the cells are not empty."""
    return sum(bool(cell.strip()) for cell in cells)


def split_rows(lines: Iterator[str], file: str, is_header: IsHeader | None) -> Iterator[Row]:
    """Every row of separated text that is not empty, with its cells exactly as they were typed.

    `is_header` only helps to tell the separator.
    """
    sample = limits.sample(lines, _SAMPLE_LINES, len)
    return without_empty(_split(chain(sample, lines), _separator(sample, file, is_header), file))


def without_empty(rows: Iterator[Row]) -> Iterator[Row]:
    return (row for row in rows if "".join(row[1]).strip())


def _sheets(stream: IO[bytes], file: str, is_header: IsHeader | None) -> Iterator[Iterator[Row]]:
    if file.lower().endswith(workbooks.SUFFIXES):
        sheets = workbooks.read_sheets(stream, file)
        yield from (without_empty(sheet.rows) for sheet in sheets if sheet.is_visible)
    else:
        yield split_rows(read_lines(stream, file), file, is_header)


def _first_rows(rows: Iterator[Row]) -> list[Row]:
    return limits.sample(rows, _SAMPLE_ROWS, lambda row: len(",".join(row[1])))


def _stripped(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _tidied(rows: Iterable[Row], file: str) -> Iterator[Row]:
    width = 0
    for line, cells in rows:
        if is_broken("".join(cells)):
            raise InputError(Problem(BROKEN_CHARACTERS, file=file, line=line))
        width = width or len(cells)
        yield line, _stripped(cells) + [""] * (width - len(cells))


def _from_header(
    rows: Iterator[Row], is_header: IsHeader | None, left_out: list[int]
) -> Iterator[Row]:
    top = _first_rows(rows)
    header = _header(top, is_header)
    if header is None:
        yield from chain(top, rows)
    else:
        yield header
        for row in chain(top, rows):
            if row[0] > header[0] and row[1] != header[1]:  # joined files repeat their header
                yield row
            elif row is not header:
                left_out.append(row[0])


def _header(rows: list[Row], is_header: IsHeader | None) -> Row | None:
    """The first row that passes. One of a single cell may be a title, so a fuller one wins."""
    passing = (row for row in rows if is_header and is_header(_stripped(row[1])))
    return max(passing, key=lambda row: filled(row[1]) > 1, default=None)


def _separator(sample: list[str], file: str, is_header: IsHeader | None) -> str:
    """The separator that reveals the header, or else gives most rows the same number of cells."""
    sample = [_IN_AMOUNT.sub("0", line) for line in sample]

    def merit(separator: str) -> tuple[int, int]:
        rows = [row for row in _split(sample, separator, file) if filled(row[1])]
        header = _header(rows, is_header)
        if header and (len(header[1]) > 1 or header == rows[0]):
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
                quoted = next(records)
            except csv.Error:
                quoted = None
            if quoted is not None and not _joins_rows(quoted, [line, *taken], delimiter):
                cells = quoted
            else:
                reread += len(taken)
                if reread > 10 * number + limits.LINE_CHARACTERS:
                    raise InputError(Problem(OPEN_QUOTE, file=file, line=number))
                again.extendleft(reversed(taken))
                taken.clear()
        yield number, cells
        number += 1 + len(taken)
        taken.clear()


def _joins_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Whether a quoted cell of several lines is really whole rows between two stray marks."""
    if not any("\n" in cell and separator in _THOUSANDS.sub("", cell) for cell in cells):
        return False
    rows = [line.split(separator) for line in lines if line.strip()]
    if any(len(row) == 1 for row in rows):
        return False
    if separator == "\t" or all(f"。{separator}" in line for line in lines[:-1] if line.strip()):
        return True
    # A text's own lines may well have commas, so these must also line up ids or numbers.
    patterns = ({pattern(cell) for cell in column} for column in zip(*rows, strict=False))
    return any(len(shared) == 1 and "" not in shared for shared in patterns)
