import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from nlp.formats.marketplaces import results
from nlp.problems import InputError

PATTERN = "DG[2-9A-HJKMNP-Z]{10}"
CODE = "DG23456789AB"


def read(folder, text, id_column="", encoding="utf-8"):
    path = folder / "results.csv"
    path.write_bytes(text.encode(encoding))
    return summary(results.read_results(path, path.name, PATTERN, id_column))


def summary(read):
    return [(row.marketplace_id, row.codes) for row in read.rows]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"設問ID\tF07:テキストエリア\t末尾の列\n1\tなし\tperson-a\n2\t{CODE}\tperson-b\n",
        f"結果\n\nWorker_ID;回答\r\nperson-a;なし\r\n;\r\n person-b ;{CODE}",
        f'ユーザーＩＤ,回答,状態\nperson-a,,承認\nperson-b,"どうぞ\n{CODE}",承認\n',
        f"1\t0\tなし\tperson-a\n2\t0\t{CODE}\tperson-b\n",
    ],
)
def test_layouts_give_the_same_rows(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding=encoding) == [("person-a", []), ("person-b", [CODE])]


def test_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["表紙"])
    sheet = book.create_sheet()
    for row in (["結果"], ["ワーカーID", "完了コード"], [12345, CODE]):
        sheet.append(row)
    book.save(tmp_path / "r.xlsx")
    assert summary(results.read_results(tmp_path / "r.xlsx", "r.xlsx", PATTERN)) == [
        ("12345", [CODE])
    ]


@pytest.mark.parametrize("last", ["OK", "承認済みです。", "2026/10/01", "APPROVED", CODE])
def test_a_last_column_that_holds_no_ids_joins_nobody(tmp_path, last):
    text = f"設問ID,F01:テキストエリア,メモ\n1,{CODE},{last}\n2,{CODE},{last}\n"
    assert read(tmp_path, text) == [("", [CODE])] * 2


@pytest.mark.parametrize("header", ["ワーカー,回答", "設問ID,回答,ワーカー", "設問ID,回答,表示名"])
def test_nicknames_are_not_taken_for_ids(tmp_path, header):
    row = f"taro_123,{CODE}" if header.startswith("ワ") else f"1,{CODE},taro_123"
    assert read(tmp_path, f"{header}\n{row}\n{row}\n") == [("", [CODE])] * 2


@pytest.mark.parametrize("typed", ["完了コード", "code", "ワーカーID", "URL", '"', '"どうぞ'])
@pytest.mark.parametrize("header", ["設問ID\t\t\t回答者ID\n", ""])
@pytest.mark.parametrize("place", range(3))
def test_nothing_that_a_worker_types_hides_a_row(tmp_path, typed, header, place):
    answers = [CODE, f'{CODE}"']
    answers.insert(place, typed)
    text = header + "".join(f"{n}\t0\t{cell}\tperson-{n}\n" for n, cell in enumerate(answers))
    assert read(tmp_path, text) == [(f"person-{n}", [CODE] * (n != place)) for n in range(3)]


def test_yahoos_check_rows_are_known(tmp_path):
    path = tmp_path / "r.tsv"
    path.write_text(
        f"設問ID\tチェック設問有無\t回答\n7\t0\t{CODE}\nq\t1\tさくら\ncheck2\t\tさくら\n"
    )
    rows = results.read_results(path, path.name, PATTERN).rows
    assert [row.is_check for row in rows] == [False, True, True]


def test_unfamiliar_columns_can_be_named_or_numbered(tmp_path):
    text = "題\n誰,何\n" + f"ann,{CODE}\n" * 60 + "-,なし\n"
    assert read(tmp_path, text) == [("", [CODE])] * 60 + [("", [])]
    for column in ("誰", "1"):
        assert read(tmp_path, text, column) == [("ann", [CODE])] * 60 + [("", [])]
    with pytest.raises(InputError, match="no column “3”"):
        read(tmp_path, text, "3")


def test_a_bare_list_of_codes_and_a_link_that_looks_like_one(tmp_path):
    text = f"{CODE}\nhttps://a.example.org/w/task/{CODE}/\n"
    assert read(tmp_path, text) == [("", [CODE]), ("", [])]


@pytest.mark.parametrize("saved", ["5551200.0", '"5,551,200"', "５５５１２００"])
def test_an_id_that_a_spreadsheet_formatted_is_the_same_id(tmp_path, saved):
    assert read(tmp_path, f"worker id,code\n{saved},{CODE}\n") == [("5551200", [CODE])]


def test_ids_that_a_spreadsheet_rounded_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"results\.csv:2: A spreadsheet has rounded"):
        read(tmp_path, f"worker id,code\n1.23457E+15,{CODE}\n")


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "FILE_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        read(tmp_path, "code\n" + f"{CODE}\n" * 3)


AROUND = st.text("コード：「」です。DG2 #")
STYLES = [str, str.lower, lambda c: chr(ord(c) + 0xFEE0), lambda c: f"{c} ", lambda c: f"{c}-"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(AROUND, st.lists(st.sampled_from(STYLES), min_size=12, max_size=12), AROUND)
def test_a_code_is_found_however_it_was_typed(tmp_path_factory, before, styles, after):
    typed = "".join(style(letter) for style, letter in zip(styles, CODE, strict=True))
    text = f"worker id,code\nann,{before}{typed}{after}\n"
    [(_, codes)] = read(tmp_path_factory.getbasetemp(), text)
    assert CODE in codes
