import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp.formats.marketplaces import yahoo
from nlp.problems import InputError

HEADER = [
    *("設問ID(半角英数字20文字以内)", "チェック設問有無(0:無 1:有)", "チェック設問の解答(F05用)"),
    *(
        "F01:ラベル",
        "F02:ラベル",
        "F03:リンクボタン（ＵＲＬ）",
        "F04:ラベル",
        "F05:テキストボックス",
    ),
]
LINKS = [(7, "https://a.example.org/7/"), (8, "https://a.example.org/8/")]


def template(folder, *rows, encoding="utf-8", **options):
    path = folder / "template.tsv"
    path.write_bytes("".join("\t".join(row) + "\r\n" for row in rows).encode(encoding))
    return yahoo.read_template(path, path.name, **options)


def filled(template):
    return [row.split("\t") for row in yahoo.task_file(template, LINKS).decode().split("\r\n")[:-1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_a_bare_template_gets_wording_around_each_link(tmp_path, encoding):
    assert filled(template(tmp_path, ["メモ"], [], [*HEADER, ""], encoding=encoding)) == [
        HEADER,
        *(
            [str(pk), "0", "", yahoo.OPEN_THE_LINK, "", url, yahoo.PASTE_THE_CODE, ""]
            for pk, url in LINKS
        ),
    ]


def test_the_managers_wording_and_check_questions_are_kept(tmp_path):
    check = ["1", "1", "はい", "日本語が読めますか", "", "", "", ""]
    task = ["2", "0", "", '"一行目\n<二行目>"', "開く", "https://old.example.org/", "コード", ""]
    own = template(tmp_path, HEADER, check, task, pass_phrase="さくら")
    assert filled(own)[2:] == [
        ["8", "0", "", "一行目##＜二行目＞", "開く", LINKS[1][1], "コード", ""],
        ["check1", *check[1:]],
    ]
    assert own.tasks_per_file == 10_499


def test_long_rows_make_files_that_stay_within_the_size_limit(tmp_path):
    long = template(tmp_path, HEADER, ["1", "0", "", "あ" * 9000])
    row_bytes = len(yahoo.task_file(long, LINKS[:1])) - len(yahoo.task_file(long, []))
    assert 0.9 < long.tasks_per_file * row_bytes / yahoo.FILE_BYTES < 1


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([], yahoo.NOT_A_TEMPLATE),
        ([HEADER[1:]], yahoo.NOT_A_TEMPLATE),
        ([[*HEADER[:5], HEADER[-1]]], yahoo.NO_LINK),
        ([HEADER[:-1]], yahoo.NO_TEXT_BOX),
        ([HEADER, ["1", "0", "", "あ" * 10_000]], yahoo.LONG_ROW),
        ([HEADER, ["1"] * 9], yahoo.WIDE_ROW),
    ],
)
def test_a_template_that_cannot_work_is_refused(tmp_path, rows, problem):
    with pytest.raises(InputError) as refusal:
        template(tmp_path, *rows)
    assert refusal.value.problem.template == problem


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text('あa"<>\t\n\r,#'))
def test_no_wording_breaks_yahoos_format(tmp_path_factory, wording):
    quoted = '"' + wording.replace('"', '""') + '"'
    rows = filled(template(tmp_path_factory.getbasetemp(), HEADER, ["1", "0", "", quoted]))
    assert [len(row) for row in rows] == [len(HEADER)] * 3
    assert not set('"<>\r\n') & set("".join(map("".join, rows)))
