"""Tell a table's header from its data, when the columns' names are not known beforehand.

The header is the first row that spans the table, unless it looks like the rows below it. No word
in a later row can make that row the header.
"""

import re
from collections import Counter
from typing import NamedTuple

from nlp.formats import limits
from nlp.formats.tables.cells import ID_NAMES, TEXT_NAMES, is_prose, is_utterance, pattern
from nlp.formats.tables.rows import Row, column_name, filled

_MOST_HEADER_ROWS = 3  # survey tools put a question's wording and its code below its name
_AFTERWORD = r"[。?？]?\s*(?:[(（].*[)）])?\s*\Z"  # such as （任意）
_ASKING = rf"(?:[?？か]|ください|下さい|お願いします|どうぞ){_AFTERWORD}"
_QUESTION = re.compile(_ASKING)
_POLITE_QUESTION = re.compile(rf"\A[^。]*(?:[でま](?:す|した)か|ください|下さい){_AFTERWORD}")
# A question that only a form would ask.
_REQUEST = re.compile(
    r"(?:お書き|記入|記述|入力|お聞かせ|お答え|回答)(?:して)?(?:ください|下さい)|書きましょう"
    rf"|(?:感想|意見|要望|自由に|いかがでした).{{0,40}}{_ASKING}"
)


class _Likeness(NamedTuple):
    """In how many columns of ids, numbers, dates or labels a row fits, and does not."""

    fits: int
    misfits: int


def find_header(sample: list[Row]) -> list[Row]:
    """The rows of the header, among a table's first rows. There may be none."""
    rows = [cells[: limits.COLUMNS] for _, cells in sample]
    reaches = Counter(reach for reach in map(_reach, rows) if reach > 1)
    usual = min(reaches, key=lambda reach: (-reaches[reach], reach), default=1)
    first = next(n for n, cells in enumerate(rows) if _reach(cells) >= usual or _is_named(cells))
    if not _is_header(rows[first], rows[first + 1 :]):
        # A header may be narrower than rows that have a stray separator.
        return [row for row in sample[:first] if _has_text_name(row[1])][-1:]
    last = first + 1
    while last < min(first + _MOST_HEADER_ROWS, len(rows) - 1):
        if not _continues_header(rows[last], rows[last + 1 :]):
            break
        last += 1
    return sample[first:last]


def _is_header(cells: list[str], below: list[list[str]]) -> bool:
    """Whether the table's first row is a header: by its values, or else by its prose."""
    fits, misfits = _likeness(cells, below)
    prose = [cells[n] for n in range(len(cells)) if is_prose(_column(below or [cells], n))]
    if fits and not misfits:
        return bool(prose) and all(cell.strip().isdecimal() for cell in prose)  # pandas' 0, 1, 2…
    if (misfits and not fits) or _is_named(cells):
        return True
    if filled(cells) > 1:
        return _only_asks(prose, _QUESTION)
    # A lone column may be a list of questions. If it is one of answers, it has its question on top.
    asking = sum(_QUESTION.search("".join(row)[-200:]) is not None for row in below)
    return _only_asks(prose, _POLITE_QUESTION if 10 * asking < len(below) > 1 else _REQUEST)


def _continues_header(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row below the header is one more of it. In doubt, it is data."""
    fits, misfits = _likeness(cells, below)
    if fits or not _only_asks(cells, _QUESTION):
        return False
    return bool(misfits) or _is_named(cells) or any(_REQUEST.search(c[-200:]) for c in cells)


def _only_asks(cells: list[str], form: re.Pattern[str]) -> bool:
    """Whether each of these cells that says something is a form's question."""
    ends = [cell[-200:] for cell in cells if is_utterance(cell)]
    return all(form.search(end) or _REQUEST.search(end) for end in ends)


def _likeness(cells: list[str], below: list[list[str]]) -> _Likeness:
    fits = misfits = 0
    below = [row for row in below if row != cells]  # files that were joined repeat their header
    for number, cell in enumerate(cells):
        column = [other for other in _column(below, number) if other.strip()]
        patterns = Counter(map(pattern, column))
        if cell.strip() and column and 2 * patterns[""] <= len(column):
            fits += pattern(cell) != "" and pattern(cell) in patterns
            misfits += pattern(cell) == ""
        elif cell in column and not (_has_text_name([cell]) or is_prose(column)):
            fits += 1  # a label or a speaker that recurs
    return _Likeness(fits, misfits)


def _is_named(cells: list[str]) -> bool:
    """Whether a row has both a known name for the text and one for the id."""
    return _has_text_name(cells) and not ID_NAMES.isdisjoint(map(column_name, cells))


def _has_text_name(cells: list[str]) -> bool:
    return not TEXT_NAMES.isdisjoint(map(column_name, cells))


def _reach(cells: list[str]) -> int:
    """The number of the last column that a row fills."""
    return max(number for number, cell in enumerate(cells, 1) if cell.strip() or number == 1)


def _column(rows: list[list[str]], number: int) -> list[str]:
    return [cells[number] for cells in rows if number < len(cells)]
