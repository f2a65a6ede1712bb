"""The rows of a vote, options or suggestions file, however its names and labels are spelled."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from nlp.formats.tables.headers import NO_HEADER, read_columns
from nlp.formats.tables.rows import Row
from nlp.problems import InputError, Problem, gettext_noop

JOIN = "|"

# What columns may be called: our names, crowd-kit's, and those of crowd-kit before 1.0.
_COLUMN_NAMES: tuple[dict[str, str], ...] = (
    {},
    {"question": "task"},
    {"question": "task", "worker": "performer"},
)
_WHOLE_FLOAT = re.compile(r"(-?\d+)\.0")  # as pandas writes integers in a column with a gap

NO_ROWS = gettext_noop("The file has no rows below its header. Check that it is the right file.")
EMPTY_CELL = gettext_noop("The column “%(column)s” is empty here. Fill it in, or delete the row.")
# Why rows are passed over.
OUTSIDE_ROWS = gettext_noop(
    "Rows passed over, because they are above the header, repeat it, or are on another sheet: "
    "%(count)s."
)
EMPTY_LABELS = gettext_noop("Rows passed over, because the label is empty: %(count)s.")
REPEATED_ROWS = gettext_noop("Rows passed over, because they repeat an earlier one: %(count)s.")


class Spellings(dict[str, str]):
    """Maps each text to the first spelling of it that was met: 1, １ and 1.0 are one."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __missing__(self, text: str) -> str:
        self[text] = self._first.setdefault(plain(text), text)
        return self[text]


class PassedOver:
    """Counts a file's rows that were not read, by reason."""

    def __init__(self, file: str) -> None:
        self._file, self._counts, self._first_lines = file, Counter[str](), dict[str, int]()

    def count(self, reason: str, line: int) -> None:
        self._counts[reason] += 1
        self._first_lines.setdefault(reason, line)

    def problems(self) -> list[Problem]:
        return [
            Problem(reason, {"count": count}, self._file, self._first_lines[reason])
            for reason, count in self._counts.items()
        ]


def outside_the_table(path: Path, lines: list[int]) -> list[Problem]:
    """The count of the lines that `read_rows` found outside the table, if it found any."""
    return [Problem(OUTSIDE_ROWS, {"count": len(lines)}, str(path), lines[0])] if lines else []


def plain(text: str) -> str:
    """What the spellings of one name have in common."""
    text = unicodedata.normalize("NFKC", text)
    return whole[1] if (whole := _WHOLE_FLOAT.fullmatch(text)) else text


def labels_in(cell: str) -> list[str]:
    return [label for part in cell.replace("｜", JOIN).split(JOIN) if (label := part.strip())]


def read_rows(
    path: Path, outside: list[int], needed: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Row]:
    """The rows' cells in those columns. The needed ones end with the label, which may be empty.

    `outside` is given the lines of the rows that are not part of the table.
    """
    label = len(needed) - 1
    for line, cells in _rows_under_any_header(path, outside, needed, optional):
        if cells[label] and "" in cells[:label]:
            column = needed[cells.index("")]
            raise InputError(Problem(EMPTY_CELL, {"column": column}, str(path), line))
        yield line, cells


def _rows_under_any_header(
    path: Path, outside: list[int], needed: Sequence[str], optional: Sequence[str]
) -> Iterator[Row]:
    refusals = []
    for renamed in _COLUMN_NAMES:
        outside.clear()
        columns = [renamed.get(name, name) for name in needed]
        rows = read_columns(path, columns, optional, left_out=outside)
        try:
            return chain([next(rows)], rows)
        except StopIteration:
            raise InputError(Problem(NO_ROWS, file=str(path))) from None
        except InputError as refusal:
            if refusal.problem.template != NO_HEADER:
                raise
            refusals.append(refusal)
    raise refusals[0]
