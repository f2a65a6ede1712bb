"""CSV in which every cell stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

BOM = "\ufeff"  # without it, Japanese Excel reads UTF-8 as Shift_JIS

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# A look at its first character spares most cells the pattern.
_DOUBTFUL = {*"=+-@＝＋－＠", *filter(str.isspace, map(chr, range(0x3001)))}
_ROWS_PER_CHUNK = 1000


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(_inert(header))
    for number, row in enumerate(rows, 1):
        writer.writerow(_inert(row))
        if number % _ROWS_PER_CHUNK == 0:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def _inert(row: Sequence[object]) -> list[object]:
    return [
        f"'{cell}"
        if isinstance(cell, str) and cell[:1] in _DOUBTFUL and _FORMULA.match(cell)
        else cell
        for cell in row
    ]
