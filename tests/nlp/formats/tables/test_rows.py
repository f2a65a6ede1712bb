import csv
import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from openpyxl import Workbook

from nlp.formats import limits
from nlp.formats.files.encoding import BROKEN_CHARACTERS
from nlp.formats.tables import workbooks
from nlp.formats.tables.rows import column_name, read_table, split_rows
from nlp.problems import InputError

ROWS = [["Question", "worker", "label"], ["q1", "山田", "犬|猫"], ["q2", "佐藤", 'a, "b"\nc;d']]


def is_header(cells):
    return "question" in map(column_name, cells)


def read(path, **options):
    return list(read_table(path, path.name, **options))


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",\t;|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16"])
def test_separators_and_encodings(tmp_path, separator, encoding):
    path = tmp_path / "votes.csv"
    path.write_bytes(as_csv(ROWS, separator).encode(encoding))
    assert read(path) == read(path, is_header=is_header) == list(enumerate(ROWS, 1))


def test_titles_empty_rows_and_repeated_headers_are_left_out(tmp_path):
    path = tmp_path / "votes.csv"
    rows = [["Question"], [], ROWS[0], ["", "", ""], ROWS[2], ROWS[0], [" q3 ", "w"]]
    path.write_bytes(as_csv(rows, ";").encode())
    assert read(path, is_header=is_header) == [(3, ROWS[0]), (5, ROWS[2]), (8, ["q3", "w", ""])]


def test_quotation_marks_in_unquoted_tsv_swallow_nothing(tmp_path):
    path = tmp_path / "votes.tsv"
    path.write_text('question\tlabel\nq1\t"open\nq2\t"a" and b\nq3\tc\n')
    assert [cells[1] for _, cells in read(path)] == ["label", '"open', '"a" and b', "c"]


def test_a_workbook_gives_the_sheet_with_the_header(tmp_path):
    book = Workbook()
    book.active.append(["notes"])
    sheet = book.create_sheet()
    for row in [["title"], *ROWS, [3, None, 1.5]]:
        sheet.append(row)
    book.save(tmp_path / "votes.XLSX")
    rows = read(tmp_path / "votes.XLSX", is_header=is_header)
    assert rows == list(enumerate([*ROWS, ["3", "", "1.5"]], 2))


def test_without_its_header_a_table_shows_what_it_has(tmp_path):
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    assert read(tmp_path / "other.csv", is_header=is_header)[0] == (1, ["a", "b"])


@pytest.mark.parametrize(
    ("name", "data", "template", "line"),
    [
        ("a.xlsx", b"question,label", workbooks.BAD_WORKBOOK, None),
        ("a.csv", "question,label\nq1,犬\nq2,".encode() + b"\x81\x20\xff\n", BROKEN_CHARACTERS, 3),
    ],
)
def test_an_unreadable_table_says_why(tmp_path, name, data, template, line):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError) as raised:
        read(tmp_path / name)
    assert raised.value.problem[:3:2] == (template, name)
    assert raised.value.problem.line == line


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv"):
        read(tmp_path / "gone.csv")


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    book = Workbook()
    book.active.append(["a" * 30_000])
    book.save(tmp_path / "a.xlsx")
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 20_000)
    assert (tmp_path / "a.xlsx").stat().st_size < 20_000
    with pytest.raises(InputError) as raised:
        read(tmp_path / "a.xlsx")
    assert raised.value.problem.template == limits.LARGE_FILE


cell = st.text('あa,;|\t"\n\u2028', min_size=1, max_size=6).map(lambda text: f"x{text}")


@given(st.lists(st.lists(cell, min_size=2, max_size=2), max_size=5), st.sampled_from(",\t;"))
def test_what_a_spreadsheet_writes_reads_back(rows, separator):
    assume(not any("\t" in cell and "\n" in cell for row in rows for cell in row))  # stray quotes
    rows = [["question", "label"], *rows]
    lines = io.StringIO(as_csv(rows, separator), newline=None)
    assert [cells for _, cells in split_rows(lines, "a.csv", is_header)] == rows
