"""Read the documents of a CSV, TSV or Excel file."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, compress, count, pairwise
from pathlib import PurePath
from typing import IO

from nlp.formats import limits
from nlp.formats.columns import AMBIGUOUS_COLUMN, Record
from nlp.formats.records import (
    FileProblem,
    FileReport,
    Item,
    PassedOver,
    Reading,
    first_words,
)
from nlp.formats.tables import workbooks
from nlp.formats.tables.cells import TEXT_NAMES, is_prose
from nlp.formats.tables.rows import IsHeader, Row, column_name, filled, split_rows, without_empty
from nlp.formats.tables.top import find_header
from nlp.formats.tabular import read_records
from nlp.problems import InputError, Problem, gettext_noop

EXTRA_CELLS = gettext_noop(
    "This row has more cells than the header, so its text may have been cut. "
    "Put the text in quotation marks, or save the file again from a spreadsheet."
)
NOT_DATA = gettext_noop(
    "“%(words)s” was taken for a title or a part of the header. If it is not, name the header row."
)
NO_SUCH_ROW = gettext_noop("Row %(row)s is empty or missing, so it cannot be the header.")
HIDDEN_SHEET = gettext_noop("This sheet is hidden, so it was not read. Unhide it to have it read.")

_SAMPLE_ROWS = 500
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")
_AMOUNT_START = re.compile(r"[ぁ-ん。、].*(?<![\d/:.-])\d{1,3}\Z")  # 本を1
_AMOUNT_END = re.compile(r"\d{3}(?:\D{1,5}[ぁ-ん。、]|\Z(?<=000))")  # 000円で


def read_separated_documents(lines: Iterator[str], file: str, reading: Reading) -> Iterator[Item]:
    rows = split_rows(lines, file, _names_text(reading))
    return _read_table(rows, file, reading, _default_ids(file), is_typed=True)


def read_workbook(
    stream: IO[bytes], file: str, reading_of: Callable[[str], Reading]
) -> Iterator[Item]:
    """The documents of each visible sheet, which is named `book.xlsx[Sheet]` in the report."""
    ids, without_text, has_text = _default_ids(file), [], False
    for sheet in workbooks.read_sheets(stream, file):
        name, rows = f"{file}[{sheet.name}]", without_empty(sheet.rows)
        if not (top := next(rows, None)):
            continue
        if not sheet.is_visible:
            yield PassedOver(HIDDEN_SHEET, file=name)
            continue
        try:
            yield from _read_table(chain([top], rows), name, reading_of(name), ids, is_typed=False)
            has_text = True
        except InputError as error:
            if error.problem.template in (AMBIGUOUS_COLUMN, workbooks.BAD_WORKBOOK):
                yield FileProblem(*error.problem._replace(file=name))
            else:
                without_text.append(error.problem)
    # Beside a sheet of text, one of notes or figures is no fault.
    yield from ((PassedOver if has_text else FileProblem)(*problem) for problem in without_text)


def is_table(sample: list[str], file: str, reading: Reading, *, needs_header: bool) -> bool:
    """Whether the first lines of a text file are a table's, as when a CSV is saved as `.txt`."""
    rows = list(split_rows(iter(sample), file, _names_text(reading)))
    if len(rows) < 2:
        return False
    header = find_header(rows)
    if needs_header and not (header and filled(header[0][1]) > 1):
        return False
    if any(filled(cells) > 1 and _names_text(reading)(cells) for _, cells in header):
        return True
    body = [cells for line, cells in rows if not header or line >= header[0][0]]
    ((width, agreeing),) = Counter(map(len, body)).most_common(1)
    columns = list(zip(*(cells for cells in body if len(cells) == width), strict=True))
    # Commas in prose divide it into more prose, or fall inside a number.
    in_numbers = sum(_THOUSANDS.search(",".join(cells)) is not None for cells in body)
    has_values = any(
        filled([*cells]) and not re.search("[ぁ-ん]", "".join(cells[1:])) for cells in columns
    )
    is_regular = agreeing >= max(2, 0.8 * len(body)) and (width > 2 or in_numbers < agreeing)
    return is_regular and has_values and any(map(is_prose, columns))


def _names_text(reading: Reading) -> IsHeader:
    """A test of whether a row has a known name for the text column, or the user's."""
    names = {*TEXT_NAMES, column_name(reading.text_column or "text")}
    return lambda cells: any(
        name in names and not name.isdecimal() for name in map(column_name, cells)
    )


def _default_ids(file: str) -> Iterator[str]:
    stem = PurePath(file).stem
    return (f"{stem}-{number}" for number in count(1))


def _read_table(
    rows: Iterator[Row], file: str, reading: Reading, ids: Iterator[str], *, is_typed: bool
) -> Iterator[Item]:
    """The documents of one table. If its rows were typed as text, a separator may be a stray."""
    sample = limits.sample(rows, _SAMPLE_ROWS, lambda row: len(",".join(row[1])))
    if not sample:
        return
    header = _header(sample, reading, file)
    naming = next((row for row in header if _names_text(reading)(row[1])), None)
    header_line, names = naming or next(iter(header), (0, []))
    last_line = header[-1][0] if header else 0
    lengths = Counter(len(cells) for line, cells in sample if line > last_line)
    usual = min(lengths, key=lambda length: (-lengths[length], length), default=0)
    width = (len(names) or usual) if is_typed else max(len(names), *lengths, 0)
    labels = _labels(names[: limits.COLUMNS], min(width, limits.COLUMNS))
    padded = [name.startswith(" ") for name in names]  # typed as `id, text`

    def records() -> Iterator[Record | Problem]:
        for line, cells in chain(sample, rows):
            if line == header_line:
                continue
            if line <= last_line or cells == names:  # files that were joined repeat their header
                yield Problem(NOT_DATA, {"words": first_words(" ".join(cells))}, file, line)
            elif is_typed and _has_stray_separator(cells, width):
                next(ids)
                yield Problem(EXTRA_CELLS, file=file, line=line)
            else:
                values = dict.fromkeys(labels, "") | dict(zip(labels, cells, strict=False))
                for label in compress(labels, padded):
                    values[label] = values[label].strip(" ")
                yield Record(next(ids), line, values)

    report = FileReport(file, "table", header_row=header_line, columns=labels)
    yield from read_records(records(), report, reading)


def _header(sample: list[Row], reading: Reading, file: str) -> list[Row]:
    if reading.header_row is None:
        return find_header(sample)
    header = [row for row in sample if row[0] == reading.header_row]
    if reading.header_row and not header:
        raise InputError(Problem(NO_SUCH_ROW, {"row": reading.header_row}, file))
    return header


def _labels(names: list[str], width: int) -> list[str]:
    """A distinct label for each column: its name, or else its number."""
    labels: dict[str, None] = {}
    for number, name in enumerate(names + [""] * (width - len(names)), 1):
        label = " ".join(name.split()) or str(number)
        labels[f"{label} ({number})" if label in labels else label] = None
    return list(labels)


def _has_stray_separator(cells: list[str], width: int) -> bool:
    """Whether a row has cells past the table's last, or a text that ends inside an amount."""
    if filled(cells[width:]):
        return True
    return any(
        _AMOUNT_START.search(left[-30:]) and _AMOUNT_END.match(right)
        for left, right in pairwise(cells)
    )
