"""Read the sheets of an Excel workbook as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any, NamedTuple

from nlp.formats import limits
from nlp.problems import InputError, Problem, gettext_noop

BAD_WORKBOOK = gettext_noop(
    "The workbook is damaged, has a password, or is in an older format. "
    "Save it again as .xlsx without a password, or as CSV."
)

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")  # the last three only to name the remedy

_LAST_ROW = 1_048_576  # Excel's own


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    rows: Iterator[tuple[int, list[str]]]  # numbered from 1


def read_sheets(stream: IO[bytes], file: str) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    if not stream.seekable():
        data = stream.read(limits.WORKBOOK_BYTES + 1)
        limits.check_size(len(data), limits.WORKBOOK_BYTES, file)
        stream = io.BytesIO(data)
    with _refusing_damage(file), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(stream) as parts:
            size = sum(part.file_size for part in parts.infolist())
        limits.check_size(size, limits.WORKBOOK_BYTES, file)
        workbook = load_workbook(stream, read_only=True, data_only=True)
    with closing(workbook):
        for sheet in workbook.worksheets:
            yield Sheet(sheet.title, sheet.sheet_state == "visible", _rows(sheet, file))


def _rows(sheet: Any, file: str) -> Iterator[tuple[int, list[str]]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # programs other than Excel often state them wrongly
    with _refusing_damage(file):
        for number, row in zip(range(1, _LAST_ROW + 1), sheet.values, strict=False):
            # A stray cell far to the right makes every row that wide.
            cells = ("" if v is None else unescape(str(v)) for v in row[: limits.COLUMNS])
            yield number, [cell.replace("\r\n", "\n") for cell in cells]


@contextmanager
def _refusing_damage(file: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(Problem(BAD_WORKBOOK, file=file)) from error
