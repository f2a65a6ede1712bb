"""Yahoo!クラウドソーシング's task template, and the task files that are filled in from it."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from nlp.formats.limits import MEGABYTE
from nlp.formats.tables.rows import column_name, read_table
from nlp.problems import InputError, Problem, gettext_noop

FILE_ROWS = 10_500  # check questions included
FILE_BYTES = 90 * MEGABYTE
ROW_CHARACTERS = 10_000
CHECK_ROWS = 500

NOT_A_TEMPLATE = gettext_noop(
    "No header has the column 設問ID. Use the template that Yahoo offers for download."
)
NO_LINK = gettext_noop(
    "The template has no link button (リンクボタン). Add one on Yahoo, and download it again."
)
NO_TEXT_BOX = gettext_noop(
    "The template has no text box (テキストボックス or テキストエリア) for the completion code. "
    "Add one on Yahoo, and download it again."
)
NO_CHECK_COLUMNS = gettext_noop(
    "A pass phrase needs the columns チェック設問有無 and チェック設問の解答. "
    "The template lacks them."
)
LONG_ROW = gettext_noop(
    "With its link, this row would exceed Yahoo's %(limit)s characters. Shorten its text."
)
WIDE_ROW = gettext_noop("This row has more cells than the header. Remove the extra ones.")
MANY_CHECKS = gettext_noop("The template has more than %(limit)s check questions. Remove some.")

OPEN_THE_LINK = "リンク先のページを開き、短い文章の空欄に入る言葉を選んでください。"
PASTE_THE_CODE = "最後に表示される完了コードをコピーして、入力欄に貼り付けてください。"
TYPE_THE_PHRASE = "回答ページの最後に、完了コードと一緒に表示される合言葉を入力してください。"

_ROOM_FOR_LINK = 300  # characters, with the row's id
_ALLOWED = str.maketrans(
    {'"': "”", "<": "＜", ">": "＞", "\t": " ", "\n": "##", "\r": "", "\0": ""}
)
_YES = ("1", "1.0", "有")
_ID, _IS_CHECK, _CHECK_ANSWER = "^設問 ?id", "^チェック設問有無", "^チェック設問の解答"
_URL, _LINK, _LABEL, _TEXT_BOX = "リンク.*url", "リンク", "ラベル", "テキスト(ボックス|エリア)"


class Template(NamedTuple):
    header: list[str]
    task: list[str]  # what every task's row has, besides its id and link
    checks: list[list[str]]  # Yahoo's own check questions, which every file repeats

    @property
    def tasks_per_file(self) -> int:
        fixed = sum(len(_line(row)) for row in (self.header, *self.checks))
        fitting = (FILE_BYTES - fixed) // (len(_line(self.task)) + _ROOM_FOR_LINK)
        return min(FILE_ROWS - len(self.checks), fitting)


def read_template(path: Path, name: str, pass_phrase: str = "") -> Template:
    """Read a template. Its first task gives the wording, and its check questions are kept.

    If it has none, a pass phrase adds a check question that asks for the phrase.
    """
    rows = read_table(path, name, is_header=lambda cells: bool(_columns(cells, _ID)))
    line, header = next(rows, (1, []))
    while header and not header[-1]:
        header.pop()
    for needed, problem in ((_ID, NOT_A_TEMPLATE), (_LINK, NO_LINK), (_TEXT_BOX, NO_TEXT_BOX)):
        if not _columns(header, needed):
            raise InputError(Problem(problem, file=name, line=line))
    flags, answers = _columns(header, _IS_CHECK), _columns(header, _CHECK_ANSWER)
    task: list[str] = []
    checks = []
    for line, cells in islice(rows, FILE_ROWS):
        row = _allowed(cells, len(header), name, line)
        if any(column_name(row[flag]) in _YES for flag in flags):
            checks.append(_with(row, flags, "1"))
        elif not task and any(row[label] for label in _columns(header, _LABEL)):
            task = row
    if len(checks) > CHECK_ROWS:
        raise InputError(Problem(MANY_CHECKS, {"limit": CHECK_ROWS}, name))
    if pass_phrase and not checks:
        if not (flags and answers):
            raise InputError(Problem(NO_CHECK_COLUMNS, file=name))
        check = _with(_worded(header, "", TYPE_THE_PHRASE), _columns(header, _ID), "check")
        checks.append(_with(_with(check, flags, "1"), answers[:1], pass_phrase))
    task = _with(task or _worded(header, OPEN_THE_LINK, PASTE_THE_CODE), flags, "0")
    return Template([cell.translate(_ALLOWED) for cell in header], _with(task, answers, ""), checks)


def task_file(template: Template, links: Iterable[tuple[int, str]]) -> bytes:
    """The file to upload, with a row for each (id, address). Yahoo takes no CSV quoting."""
    ids, urls = _columns(template.header, _ID)[:1], [_link_column(template.header)]
    tasks = (_with(_with(template.task, ids, str(pk)), urls, url) for pk, url in links)
    checks = (_with(row, ids, f"check{number}") for number, row in enumerate(template.checks, 1))
    return b"".join(map(_line, (template.header, *tasks, *checks)))


def is_check_row(task_id: str, flag: str) -> bool:
    """Whether a result's 設問ID and チェック設問有無 are those of a check question."""
    return column_name(flag) in _YES or bool(re.fullmatch(r"check\d+", task_id))


def _columns(header: list[str], pattern: str) -> list[int]:
    return [number for number, cell in enumerate(header) if re.search(pattern, column_name(cell))]


def _link_column(header: list[str]) -> int:
    return (_columns(header, _URL) or _columns(header, _LINK))[0]


def _with(row: list[str], columns: list[int], value: str) -> list[str]:
    """A copy of the row with `value` in these columns."""
    return [value if number in columns else cell for number, cell in enumerate(row)]


def _allowed(cells: list[str], width: int, name: str, line: int) -> list[str]:
    """The row with the characters that Yahoo forbids replaced. One too wide or long is refused."""
    if any(cells[width:]):
        raise InputError(Problem(WIDE_ROW, file=name, line=line))
    row = [cell.translate(_ALLOWED) for cell in cells[:width]]
    if sum(map(len, row)) + _ROOM_FOR_LINK > ROW_CHARACTERS:
        raise InputError(Problem(LONG_ROW, {"limit": ROW_CHARACTERS}, name, line))
    return row


def _worded(header: list[str], opening: str, request: str) -> list[str]:
    """A row with one text in the first label, and the other in the last above the text box."""
    row = [""] * len(header)
    if labels := _columns(header, _LABEL):
        box = _columns(header, _TEXT_BOX)[0]
        above_box = max((label for label in labels if label < box), default=labels[0])
        row[labels[0]] = opening
        row[above_box] = f"{row[above_box]}##{request}".removeprefix("##")
    return row


def _line(row: list[str]) -> bytes:
    return ("\t".join(row) + "\r\n").encode()
