"""A marketplace's result file: who handed in which completion code, for which task."""

import re
import unicodedata
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from nlp.formats.marketplaces.yahoo import is_check_row
from nlp.formats.tables.rows import Row, column_name, filled, read_table
from nlp.problems import InputError, Problem, gettext_noop

FILE_ROWS = 100_000

NO_ROWS = gettext_noop("The file has no results in it. Download it from the marketplace again.")
MANY_ROWS = gettext_noop("The file has more than %(limit)s rows. Divide it into smaller files.")
NO_SUCH_COLUMN = gettext_noop(
    "There is no column “%(column)s”. Give its name as in the header, or its number."
)
ROUNDED_ID = gettext_noop(
    "A spreadsheet has rounded the worker's id on this line, so different people would look "
    "alike. Use the file as the marketplace gave it."
)

_PEOPLE = (
    "worker|user|participant|respondent|member|prolific|yahoo!?(?:japan)?"
    "|(?:クラウド)?ワーカー?|ユーザー?|ランサーズ?|クラウドワークス|回答者|作業者|実施者|参加者|応募者|会員"
)
# Each in order of preference. ワーカー alone may head nicknames, which people can share.
_ID_NAMES = (f"(?:{_PEOPLE})-?(?:p?id|番号)(?:\\(.*\\))?", "yid|[uw]id")
_YAHOO_TASK, _YAHOO_CHECK = "設問id.*", "チェック設問有無.*"
_TASK_NAMES = (_YAHOO_TASK, "(?:作業|回答|submission|assignment)id", "url", "(?:タスク|task)id")
_NOT_AN_ID = re.compile(rf"^f\d+:|設問|タスク|task|日|時|date|time|名|ネーム|name|^(?:{_PEOPLE})$")
_ADDRESS = re.compile(r"https?://[!-~]+/")
_OPAQUE = re.compile(r"(?!\d{4}[-/]\d\d?[-/])[\w.@+=/-]{6,}", re.ASCII)  # and not a date
_ROUNDED = re.compile(r"\d(?:\.\d+)?[eE]\+\d+")
_FORMATTED_NUMBER = re.compile(r"\d+\.0+|\d{1,3}(?:[, ]\d{3})+")
_NOBODY = re.compile(r"\W*|#?n/?a|null|none|不明|退会.*", re.IGNORECASE)
_BETWEEN_LETTERS = re.compile(r"[\s\-‐−ー\u200b-\u200d\u2060]")
_HEADER_ROWS = 50  # how far down a header may stand


class Result(NamedTuple):
    """One row of the file."""

    line: int
    task: str
    marketplace_id: str
    codes: list[str]  # whatever is shaped like one
    addresses: list[str]  # one of them may be the task's link
    is_check: bool  # one of Yahoo's own check questions


class Results(NamedTuple):
    id_column: str  # its name or number; empty if the file has none
    from_yahoo: bool  # so each row's task is the 設問ID that we gave it
    rows: list[Result]


def read_results(path: Path, name: str, code_pattern: str, id_column: str = "") -> Results:
    """Read every row below the header.

    Codes are found in any cell, whatever their case or width and the text around them.
    """
    code = re.compile(f"(?=({code_pattern}))")  # matches may overlap
    header, rows = _table(path, name, code, id_column)
    if not rows:
        raise InputError(Problem(NO_ROWS, file=name))
    if header:
        from_yahoo = _named_column(header, (_YAHOO_TASK,)) is not None
        tasks, checks = _named_column(header, _TASK_NAMES), _named_column(header, (_YAHOO_CHECK,))
    else:
        from_yahoo = all(_cell(cells, 1) in ("0", "1") for _, cells in rows)
        tasks, checks = (0, 1) if from_yahoo else (None, None)
    if id_column:
        ids: int | None = _chosen_column(header, rows, id_column, name)
    else:
        ids = _named_column(header, _ID_NAMES)
    if ids is None and from_yahoo:
        ids = _yahoo_id_column(header, rows, code)
    results = []
    for line, cells in rows:
        task, marketplace_id = _cell(cells, tasks), _cell(cells, ids)
        if _ROUNDED.fullmatch(marketplace_id):
            raise InputError(Problem(ROUNDED_ID, file=name, line=line))
        results.append(
            Result(
                line=line,
                task=task,
                marketplace_id="" if _NOBODY.fullmatch(marketplace_id) else marketplace_id,
                codes=_codes([cell for number, cell in enumerate(cells) if number != ids], code),
                addresses=list(filter(_ADDRESS.fullmatch, cells)),
                is_check=from_yahoo and is_check_row(task, _cell(cells, checks)),
            )
        )
    return Results("" if ids is None else _cell(header, ids) or str(ids + 1), from_yahoo, results)


def _table(
    path: Path, name: str, code: re.Pattern[str], id_column: str
) -> tuple[list[str], list[Row]]:
    """The header, which is empty if there is none, and the rows below it.

    A header stands above every code and link, and has no number, so nothing that a worker types
    can hide another's row. Of such rows it is the first that names most columns that we know, or
    else the first that is wider than a title.
    """
    known = [*_ID_NAMES, *_TASK_NAMES]
    if id_column and not id_column.isdecimal():
        known.append(re.escape(_folded(id_column)))

    def is_result(row: Row) -> bool:
        return any(map(_ADDRESS.fullmatch, row[1])) or bool(_codes(row[1], code))

    def known_names(cells: list[str]) -> int:
        return sum(_named_column(cells, (pattern,)) is not None for pattern in known)

    rows = list(islice(read_table(path, name), FILE_ROWS + 2))
    if not any(map(is_result, rows)):  # a workbook's first sheet may be a cover
        headed = read_table(path, name, is_header=lambda cells: known_names(cells) > 0)
        rows = max(rows, list(islice(headed, FILE_ROWS + 2)), key=len)
    if len(rows) > FILE_ROWS + 1:
        raise InputError(Problem(MANY_ROWS, {"limit": FILE_ROWS}, name))
    top = rows[:_HEADER_ROWS]
    width = max((filled(cells) for _, cells in top), default=0)
    above = takewhile(lambda row: not is_result(row), top)
    line, header = max(
        (row for row in above if not any(map(str.isdecimal, row[1]))),
        key=lambda row: (known_names(row[1]), 2 * filled(row[1]) > width),
        default=(0, []),
    )
    # Files that were joined repeat their header.
    return header, [row for row in rows if row[0] > line and row[1] != header]


def _codes(cells: list[str], code: re.Pattern[str]) -> list[str]:
    """The codes in these cells. Links are passed over: their random letters can look like one."""
    text = "|".join(cell for cell in cells if not _ADDRESS.fullmatch(cell))
    text = _BETWEEN_LETTERS.sub("", unicodedata.normalize("NFKC", text).upper())
    return list(dict.fromkeys(code.findall(text)))


def _cell(cells: list[str], column: int | None) -> str:
    if column is None or column >= len(cells):
        return ""
    cell = unicodedata.normalize("NFKC", cells[column]).replace("\0", "")
    # An id stays the same id when a spreadsheet has dressed it as a number.
    return re.sub(r"\.0+|[, ]", "", cell) if _FORMATTED_NUMBER.fullmatch(cell) else cell


def _folded(cell: str) -> str:
    return column_name(cell).replace(" ", "")


def _named_column(header: list[str], patterns: tuple[str, ...]) -> int | None:
    names = list(enumerate(map(_folded, header)))
    found = (number for p in patterns for number, name in names if re.fullmatch(p, name))
    return next(found, None)


def _chosen_column(header: list[str], rows: list[Row], column: str, name: str) -> int:
    named = _named_column(header, (re.escape(_folded(column)),))
    if named is not None:
        return named
    if re.fullmatch(r"\d{1,4}", column) and 1 <= int(column) <= len(header or rows[0][1]):
        return int(column) - 1
    raise InputError(Problem(NO_SUCH_COLUMN, {"column": column}, name))


def _yahoo_id_column(header: list[str], rows: list[Row], code: re.Pattern[str]) -> int | None:
    """Yahoo's last column, unless it looks like anything else: a wrong guess joins strangers."""
    last = max(number for _, cells in rows for number, cell in enumerate(cells) if cell)
    title = _folded(_cell(header, last))
    values = list(filter(None, (_cell(cells, last) for _, cells in rows)))
    if _NOT_AN_ID.search(title) or 2 * len(_codes(values, code)) >= len(values):
        return None
    opaque = all(map(_OPAQUE.fullmatch, values)) and not all(map(str.isalpha, values))
    return last if opaque or title == "id" else None
