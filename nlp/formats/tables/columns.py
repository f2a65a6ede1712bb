"""Documents in the rows of a table: which column is the text, and which the id."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple

from nlp.formats.records import Found
from nlp.formats.tables.rows import IsHeader, Row, column_name, filled, first_rows
from nlp.problems import InputError, Problem, gettext_noop

AMBIGUOUS_COLUMN = gettext_noop(
    "More than one column could be the text: %(columns)s. Name the text column."
)
NO_TEXT_COLUMN = gettext_noop(
    "No column seems to hold Japanese text. The columns are: %(columns)s. Name the text column."
)
UNKNOWN_COLUMN = gettext_noop(
    "There is no column “%(column)s”. Name one of these as the text column: %(columns)s."
)
EXTRA_CELLS = gettext_noop(
    "This row has more cells than the header, so its text may have been cut. "
    "Put the text in quotation marks, or save the file again from a spreadsheet."
)

TEXT_NAMES = {"text", "body", "content", "sentence", "本文", "テキスト", "文章", "文"}
ID_NAMES = {"id", "doc id", "docid", "document id", "文書id", "文書番号"}

_SENTENCE = re.compile(r"[ぁ-ん].*[。．！？!?]|[ぁ-ん].{19}", re.DOTALL)
_PROSE = re.compile(r"[ぁ-ん].*[。．！？!?]|[ぁ-ん][^ぁ-ん]+[ぁ-ん].{4}", re.DOTALL)


class _Layout(NamedTuple):
    header: Row | None
    text: int
    id: int | None


def header_test(text_column: str | None) -> IsHeader:
    names = text_names(text_column)
    return lambda cells: not names.isdisjoint(map(column_name, cells))


def read_rows(
    sheets: Iterable[Iterator[Row]], file: str, text_column: str | None
) -> Iterator[Found | Problem]:
    """The documents of each sheet that has text. A sheet of notes or figures is passed over."""
    stem, count = PurePath(file).stem, 0
    missing: Problem | None = None
    for rows in sheets:
        sample = first_rows(rows)
        if not sample:
            continue
        layout = _layout(sample, text_column)
        if isinstance(layout, Problem):
            if layout.template == AMBIGUOUS_COLUMN:
                raise InputError(layout._replace(file=file))
            missing = missing or layout._replace(file=file)
            continue
        header_line, header = layout.header or (0, [])
        is_padded = _cell(header, layout.text).startswith(" ")  # typed as `id, text`
        for line, cells in chain(sample, rows):
            if line <= header_line:
                continue
            count += 1
            if header and layout.text == len(header) - 1 and filled(cells[len(header) :]):
                yield Problem(EXTRA_CELLS, file=file, line=line)
            else:
                name = _cell(cells, layout.id).strip() or f"{stem}-{count}"
                text = _cell(cells, layout.text)
                yield Found(name, text.strip(" ") if is_padded else text, file, line)
    if missing and not count:
        raise InputError(missing)


def text_names(text_column: str | None) -> set[str]:
    return {column_name(text_column)} if text_column else TEXT_NAMES


def listed(names: Sequence[str]) -> str:
    return ", ".join(name.strip()[:30] for name in names[:20] if name.strip())


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _layout(sample: list[Row], text_column: str | None) -> _Layout | Problem:
    header: Row | None = sample[0]
    names = text_names(text_column)
    columns = [index for index, cell in enumerate(sample[0][1]) if column_name(cell) in names]
    if not columns:
        header, columns = _unnamed(sample)
        if text_column:
            number = column_name(text_column)
            is_number = number.isdecimal() and len(number) < 6 and int(number) > 0
            columns = [int(number) - 1] if is_number else []
    line, cells = header or sample[0]
    if len(columns) == 1:
        ids = (index for index, cell in enumerate(cells) if column_name(cell) in ID_NAMES)
        return _Layout(header, columns[0], next(ids, None) if header else None)
    labels = [
        (header and _cell(cells, index).strip()) or str(index + 1)
        for index in columns or range(len(cells))
    ]
    values = {"columns": listed(labels), "column": text_column or ""}
    template = AMBIGUOUS_COLUMN if columns else UNKNOWN_COLUMN if text_column else NO_TEXT_COLUMN
    return Problem(template, values, line=line)


def _unnamed(sample: list[Row]) -> tuple[Row | None, list[int]]:
    """The header and the columns of prose, in a table with no known word above its text."""
    width = max(filled(cells) for _, cells in sample)
    first = next(n for n, (_, cells) in enumerate(sample) if filled(cells) >= min(width, 2))
    top, rows = sample[first], [cells for _, cells in sample[first + 1 :] or sample[first:]]
    columns = []
    for column in range(max(map(len, rows))):
        cells = [cell[:200] for row in rows if (cell := _cell(row, column).strip())]
        if 2 * sum(bool(_PROSE.search(cell)) for cell in cells) >= len(cells) > 0:
            columns.append(column)
    has_id = not ID_NAMES.isdisjoint(map(column_name, top[1]))
    is_document = any(_SENTENCE.search(_cell(top[1], column)[:200]) for column in columns)
    return (None if is_document and not has_id else top), columns
