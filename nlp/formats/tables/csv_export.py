"""CSV in which every cell stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

BOM = "\ufeff"  # without it, Japanese Excel reads UTF-8 as Shift_JIS

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# A look at its first character spares most cells the pattern.
_DOUBTFUL = {*"=+-@＝＋－＠", *filter(str.isspace, map(chr, range(0x3001)))}
_NEEDS_QUOTES = re.compile('[,"\r\n]')
_ROWS_PER_CHUNK = 1000


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """A whole table, in pieces of many rows."""
    yield csv_line(*header)
    waiting = iter(rows)
    while chunk := list(islice(waiting, _ROWS_PER_CHUNK)):
        yield csv_lines(chunk)


def csv_line(*cells: object) -> str:
    return csv_lines([cells])


def csv_cell(text: str) -> str:
    """One cell as it stands in a line, for a caller that repeats it in many."""
    if text[:1] in _DOUBTFUL or _NEEDS_QUOTES.search(text):
        return csv_line(text).removesuffix("\r\n")
    return text


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    """These rows as lines, with no header."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(_inert, rows))
    return buffer.getvalue()


def _inert(row: Sequence[object]) -> list[object]:
    """The row with an apostrophe before each cell that could run as a formula."""
    return [
        f"'{cell}"
        if isinstance(cell, str) and cell[:1] in _DOUBTFUL and _FORMULA.match(cell)
        else cell
        for cell in row
    ]
