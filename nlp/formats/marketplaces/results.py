"""A marketplace's result file: who handed in which completion code, for which task."""

import re
import unicodedata
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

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
# Each in order of preference. A person's name is no id: two people can share it.
_ID_NAMES = (f"(?:{_PEOPLE})-?(?:p?id|番号)(?:\\(.*\\))?", f"{_PEOPLE}|yid|[uw]id")
_TASK_NAMES = ("設問id.*", "(?:作業|回答|submission|assignment)id", "url", "(?:タスク|task)id")
_CODE_NAMES = ("(?:完了|確認|completion)?(?:コード|code)",)
_NOT_A_PERSON = re.compile(r"^f\d+:|設問|タスク|task|日|時|date|time")
_ADDRESS = re.compile(r"https?://[!-~]+/")
_OPAQUE = re.compile(r"(?!\d{4}[-/]\d\d?[-/])[\w.@+=/-]{6,}", re.ASCII)  # and not a date
_ROUNDED = re.compile(r"\d(?:\.\d+)?[eE]\+\d+")
_FORMATTED_NUMBER = re.compile(r"\d+\.0+|\d{1,3}(?:[, ]\d{3})+")
_NOBODY = re.compile(r"\W*|#?n/?a|null|none|不明|退会.*", re.IGNORECASE)
_BETWEEN_LETTERS = re.compile(r"[\s\-‐−ー\u200b-\u200d\u2060]")


class Result(NamedTuple):
    line: int
    task: str
    marketplace_id: str
    codes: list[str]  # whatever is shaped like one


class Results(NamedTuple):
    id_column: str  # its name or number; empty if the file has none
    rows: list[Result]


def read_results(path: Path, name: str, code_pattern: str, id_column: str = "") -> Results:
    """Codes are found in any cell, whatever their case or width and the text around them."""
    code = re.compile(f"(?=({code_pattern}))")  # matches may overlap
    header, rows = _table(path, name, code, id_column)
    if not rows:
        raise InputError(Problem(NO_ROWS, file=name))
    if id_column:
        ids: int | None = _chosen_column(header, rows, id_column, name)
    else:
        ids = _named_column(header, _ID_NAMES)
        ids = _yahoo_id_column(header, rows, code) if ids is None else ids
    tasks = _named_column(header, _TASK_NAMES)
    results = []
    for line, cells in rows:
        marketplace_id = _cell(cells, ids)
        if _ROUNDED.fullmatch(marketplace_id):
            raise InputError(Problem(ROUNDED_ID, file=name, line=line))
        if _NOBODY.fullmatch(marketplace_id):
            marketplace_id = ""
        codes = _codes([cell for number, cell in enumerate(cells) if number != ids], code)
        results.append(Result(line, _cell(cells, tasks), marketplace_id, codes))
    return Results("" if ids is None else _cell(header, ids) or str(ids + 1), results)


def _table(
    path: Path, name: str, code: re.Pattern[str], id_column: str
) -> tuple[list[str], list[Row]]:
    """The header, which is empty if there is none, and the rows below it."""
    known = [*_ID_NAMES, *_TASK_NAMES, *_CODE_NAMES]
    if id_column and not id_column.isdecimal():
        known.append(re.escape(_folded(id_column)))

    def is_result(cells: list[str]) -> bool:
        return any(map(_ADDRESS.fullmatch, cells)) or bool(_codes(cells, code))

    def is_header(cells: list[str]) -> bool:
        return _named_column(cells, tuple(known)) is not None and not is_result(cells)

    rows = list(islice(read_table(path, name, is_header=is_header), FILE_ROWS + 2))
    header = rows[0] if rows and is_header(rows[0][1]) else None
    if header is None:  # one with unfamiliar names stands above the results, and has no numbers
        rows = list(islice(read_table(path, name), FILE_ROWS + 2))
        above = takewhile(lambda row: not is_result(row[1]), rows)
        worded = (row for row in above if not any(map(str.isdecimal, row[1])))
        header = max(worded, key=lambda row: filled(row[1]), default=(0, []))
    if len(rows) > FILE_ROWS + 1:
        raise InputError(Problem(MANY_ROWS, {"limit": FILE_ROWS}, name))
    return header[1], [row for row in rows if row[0] > header[0] and row[1] != header[1]]


def _codes(cells: list[str], code: re.Pattern[str]) -> list[str]:
    # A link's random letters can look like a code.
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
    if header:
        from_yahoo = _named_column(header, _TASK_NAMES[:1]) is not None
    else:
        from_yahoo = all(_cell(cells, 1) in ("0", "1") for _, cells in rows)
    values = list(filter(None, (_cell(cells, last) for _, cells in rows)))
    if (
        not from_yahoo
        or _NOT_A_PERSON.search(title)
        or 2 * len(_codes(values, code)) >= len(values)
    ):
        return None
    opaque = all(map(_OPAQUE.fullmatch, values)) and not all(map(str.isalpha, values))
    return last if opaque or title == "id" else None
