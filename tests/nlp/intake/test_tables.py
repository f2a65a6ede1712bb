"""A table's header and text column are found, and no row is lost on the way."""

import csv
import io

import pytest

from nlp.formats import columns
from nlp.formats.records import FileProblem, Note, PassedOver
from nlp.formats.tables import documents
from nlp.formats.tables.documents import EXTRA_CELLS
from tests.nlp.intake.steps import Read, workbook

A, B, C = (
    "駅で傘を忘れた。取りに戻った。",
    "弟が皿を割った。すぐ謝った。",
    "庭に花を植えた。水もやった。",
)
ASKED = "ご意見を自由にご記入ください。"

# Each table, the row of its header, and its texts.
TABLES = {
    "a known name as an answer": (f"No,教材\n1,{A}\n2,文\n3,{B}\n", 1, [A, "文", B]),
    "…in the first row": (f"No,教材\n1,テキスト\n2,{A}\n3,{B}\n", 1, ["テキスト", A, B]),
    "…with no numbers": (f"氏名,教材\n山田,本文\n佐藤,{A}\n", 1, ["本文", A]),
    "…with no header": (f"1,テキスト\n2,{A}\n3,{B}\n", 0, ["テキスト", A, B]),
    "…in one column": (f"教材\n{A}\nテキスト\n{B}\n", 1, [A, "テキスト", B]),
    "a type column": (f"type,投稿\ntext,{A}\nimage,{B}\ntext,{C}\n", 1, [A, B, C]),
    "a type column with a known name": (f"content,投稿\nnews,{A}\nblog,{B}\n", 1, [A, B]),
    "pandas": (f",text,type\n0,{A},text\n1,{B},text\n", 1, [A, B]),
    "pandas with no names": (f",0\n0,{A}\n1,{B}\n", 1, [A, B]),
    "a form's request": (f"日時,{ASKED}\n2024/4/1 9:00,{A}\n2024/4/2 10:00,{B}\n", 1, [A, B]),
    "a form's question": (f"氏名,何が残りましたか？\n山田,{A}\n佐藤,{B}\n", 1, [A, B]),
    "a form of one column": (f"{ASKED}\n{A}\n{B}\n", 1, [A, B]),
    "a question as the first text": (
        f"1,何を買いましたか？\n2,{A}\n",
        0,
        ["何を買いましたか？", A],
    ),
    "a form's bare request": (f"名前,ご感想をどうぞ。\n山田,{A}\n佐藤,{B}\n", 1, [A, B]),
    "a first text with no full stop": (f"傘を忘れた\n{A}\n", 0, ["傘を忘れた", A]),
    "a first label that recurs": (f"good,最高\nbad,{A}\ngood,{B}\n", 0, ["最高", A, B]),
    "short posts": ("id,投稿\n1,眠い\n2,ラーメン食べたい\n", 1, ["眠い", "ラーメン食べたい"]),
    "stock answers": (
        f"No,ご意見\n1,特になし\n2,特になし\n3,なし\n4,{A}\n5,特になし\n",
        1,
        ["特になし", "特になし", "なし", A, "特になし"],
    ),
    "mostly English": (f"No,Answer\n1,{'No comment. ' * 4}\n2,{A}\n", 1, ["No comment. " * 4, A]),
    "a rating in words": (
        f"満足度,ご意見\nとても満足している,{A}\nやや不満がある方だ,{B}\n",
        1,
        [A, B],
    ),
    "stray quotes and tabs": (f'text\tn\n"{A}\tx\n{B}\ty\n{C}"\tz\n', 1, [f'"{A}', B, f'{C}"']),
    "stray quotes and commas": (f'id,text\n1,"{A}\n2,{B}\n3,{C}"\n', 1, [f'"{A}', B, f'{C}"']),
    "a cell of two lines": (
        f'id,text\n1,"{A}\n1,000円も払った。"\n',
        1,
        [f"{A}\n1,000円も払った。"],
    ),
    "…between tabs": (f'id\ttext\tn\n1\t"{A}\n2冊だ。"\t5\n', 1, [f"{A}\n2冊だ。"]),
    "…with commas": (f'id,text\n1,"{A}\nはい,どうぞ。"\n', 1, [f"{A}\nはい,どうぞ。"]),
    "amounts in one column": ("本を1,000円で買った。\n靴は2,500円だった。\n", 0, None),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_header_and_the_text_are_found(name):
    table, header_row, texts = TABLES[name]
    read = Read({"a.csv": table})
    assert (read.reports[0].header_row, read.texts) == (header_row, texts or table.split())
    assert read.problems == []


@pytest.mark.parametrize(
    "top",
    [
        f"ID,Q1\n回答者,{ASKED}\n",
        f'ID,Q1\n回答者,{ASKED}\n"{{""ImportId"":""id""}}","{{""ImportId"":""text""}}"\n',
        "No,自由記述\n番号,感じたことを書いてください。\n",
        "調査名,満足度調査\nid,本文\n",
        "満足度調査\n\nNo,ご意見\n",
    ],
)
def test_titles_and_further_header_rows_are_counted(top):
    read = Read({"a.csv": f"{top}1,{A}\n2,{B}\n3,{C}\n"})
    assert read.texts == [A, B, C]
    assert read.templates == [documents.NOT_DATA] * (len(top.split()) - 1)


@pytest.mark.parametrize("header", [[["No", "感想", "評価"]], []])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_number_is_a_position_whatever_the_cells_hold(header, suffix):
    rows = [*header, [1, A, 2], [2, B, 5], [3, C, 2]]
    csv.writer(text := io.StringIO()).writerows(rows)
    content = workbook(rows) if suffix == "xlsx" else text.getvalue()
    assert Read({f"a.{suffix}": content}, text_column="2").texts == [A, B, C]


@pytest.mark.parametrize("last", [",5", ",", ""])
def test_an_unquoted_amount_cuts_no_text_silently(last):
    read = Read({"a.csv": f"id,text,評価\n1,{A},4\n2,本を1,000円で買った。{last}\n3,{B},3\n"})
    assert read.texts == [A, B]
    assert [(problem.template, problem.line) for problem in read.problems] == [
        (documents.EXTRA_CELLS, 3)
    ]


def test_the_header_row_can_be_named():
    table = f"傘\n{A}\n{B}\n"
    assert Read({"a.csv": table}, header_row=0).texts == ["傘", A, B]
    assert Read({"a.csv": table}, header_row=2).texts == [B]
    assert Read({"a.csv": table}, header_row=9).templates == [documents.NO_SUCH_ROW]


def test_a_column_named_for_all_files_costs_none_that_lacks_it():
    files = {"a.csv": f"本文,ご意見\n{A},{B}\n", "b.xlsx": workbook([["本文"], [C]])}
    assert Read(files).reports[0].other_prose == ["ご意見"]
    read = Read(files, text_column="ご意見")
    assert (read.texts, read.templates) == ([B, C], [columns.LACKS_COLUMN])
    assert isinstance(read.problems[0], Note)
    assert Read(files, per_file={"a.csv": {"text_column": "2"}}).texts == [B, C]


def test_every_sheet_is_read_or_counted():
    sheets = [["text"], [A]], [["件数"], [2]], [["text"], [B]], [["問", "答"], [B, C]]
    read = Read({"a.xlsx": workbook(*sheets, hidden=[2])})
    assert read.texts == [A]
    assert {problem.file: type(problem) for problem in read.problems} == {
        "a.xlsx[s1]": PassedOver,
        "a.xlsx[s2]": PassedOver,
        "a.xlsx[s3]": FileProblem,
    }


def test_only_the_named_columns_go_with_a_document():
    table = f"id,題,本文,年代,氏名\nd1,忘れ物,{A},20代,山田\n"
    (bare,) = Read({"a.csv": table}).found
    (found,) = Read({"a.csv": table}, title_column="題", keep_columns=["年代"]).found
    assert (bare.text, bare.metadata, bare.title_end) == (A, {}, 0)
    assert (found.text, found.metadata, found.title_end) == (f"忘れ物\n{A}", {"年代": "20代"}, 3)


@pytest.mark.parametrize(
    "table",
    [f"No,感想\n1,{A}\n2,{B}\n", f"1\t{A}\n2\t{B}\n", f'"氏名","本文"\n"姉","{A}"\n"兄","{B}"\n'],
)
def test_a_table_saved_as_text_is_a_table(table):
    assert Read({"a.txt": table}).texts == [A, B]


@pytest.mark.parametrize(
    "text",
    ["朝は, 雨が降っていた。\n昼は, よく晴れていた。\n", "1,000円を払った。\n2,500円を借りた。\n"],
)
def test_prose_with_commas_is_no_table(text):
    assert Read({"a.txt": text}).texts == [text]


def test_a_lone_columns_question_is_its_header_unless_the_others_ask_too():
    answers, questions = ["本を読んだ。", "海へ行った。"], ["どこですか？", "誰と行きましたか？"]
    asked = "週末に何をしましたか？"
    assert Read({"a.csv": "\n".join([asked, *answers])}).texts == answers
    assert Read({"a.csv": "\n".join([asked, *questions])}).texts == [asked, *questions]


def test_an_amount_after_a_noun_cuts_no_text_silently():
    read = Read({"a.csv": "id,text,備考\n1,店に来た。代金1,000円を払った。\n2,本を読んだ。\n"})
    assert (read.texts, read.templates) == (["本を読んだ。"], [EXTRA_CELLS])


def test_stray_quotes_do_not_join_rows_that_have_no_ids():
    read = Read({"a.csv": 'text,user\n"本を読んだ。,姉\n海へ行った。,弟\n家で寝た。",母\n'})
    assert read.texts == ['"本を読んだ。', "海へ行った。", '家で寝た。"']
