"""JSON, web pages, odd encodings, KNP's relatives, and the kinds that are refused by name."""

import json

import pytest

from nlp.formats import html, structured
from nlp.formats.corpora import read_corpus
from nlp.formats.files import clutter, encoding
from nlp.formats.records import FileProblem
from nlp.intake import reading
from tests.nlp.formats.knp_samples import wind
from tests.nlp.intake.steps import Read, zipped

A, B = "駅で傘を忘れた。取りに戻った。", "弟が皿を割った。すぐ謝った。"
ROWS = [{"id": 1, "text": A}, {"id": 2, "text": B}]

JSON = {
    "Label Studio": [
        {"id": r["id"], "data": {"text": r["text"]}, "annotations": [{"text": "別の文です。"}]}
        for r in ROWS
    ],
    "Argilla": [{"id": r["id"], "fields": {"review": r["text"]}, "tags": ["日記"]} for r in ROWS],
    "wrapped": {"name": "日記の集まり", "data": ROWS},
    "wrapped twice": {"result": {"count": 2, "items": ROWS}},
    "in splits": {"train": ROWS[:1], "test": ROWS[1:]},
    "strings": [A, B],
    "wrapped strings": {"texts": [A, B]},
    "by id": {"1": {"text": A}, "2": {"text": B}},
    "texts by id": {"d1": A, "d2": B},
    "lists by column": {"id": [1, 2], "text": [A, B]},
    "pandas": {"id": {"0": 1, "1": 2}, "感想": {"0": A, "1": B}},
    "pandas split": {"columns": ["id", "text"], "index": [0, 1], "data": [[1, A], [2, B]]},
    "pandas table": {"schema": {"fields": [{"name": "感想"}]}, "data": ROWS},
    "pandas values": [[1, A], [2, B]],
    "reviews by users": {"data": [{"user": "u1", "text": A}, {"user": "u2", "text": B}]},
}


@pytest.mark.parametrize("name", JSON)
@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_read_however_it_is_nested(name, indent):
    read = Read({"a.json": json.dumps(JSON[name], indent=indent)})
    assert (read.texts, read.problems) == ([A, B], [])


def test_prose_beside_the_records_is_counted():
    read = Read({"a.json": json.dumps({"about": "日記を集めました。", "data": ROWS})})
    assert (read.texts, read.problems[0].values) == ([A, B], {"field": "about"})
    assert Read({"a.jsonl": f"{json.dumps(ROWS)}\n" * 2}).texts == [A, B] * 2


def test_a_nested_field_can_be_named():
    lines = json.dumps({"id": 7, "text": A, "data": {"text": B}}) + "\n"
    assert Read({"a.jsonl": lines * 2}).texts == [A, A]
    (found,) = Read({"a.jsonl": lines}, text_column="data.text").found
    assert (found.id, found.text) == ("7", B)


PAGES = {
    "divs": f"<article><p>{A}</p><div>{B}</div></article>",
    "reviews": f'<div class="review"><div>{A}</div></div><div><span>{B}</span></div>',
    "inline": f'<div>駅で<em>傘</em>を<img src=a>忘れた。<a href="/">取りに</a>戻った。<br>{B}',
    "wrapped": f"<p>駅で傘を\n   忘れた。取りに戻った。<p>{B}",
    "deep": f"{'<div>' * 2000}{A}{'</div>' * 2000}<p>{B}</p>",
    "unclosed": f"{'<font>' * 600}{A}<br>{B}",
    "ruby": f"<p><ruby>駅<rp>(<rt>えき<rp>)</ruby>で傘を忘れた。取りに戻った。<p>{B}",
    "in a form": f'<form><div class="has-sidebar"><p>{A}<p>{B}</div></form>',
    "scripts": f"<script>'一。'</script><p>{A}</p><!-- 二。 --><style>p {{}}</style><p>{B}",
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_keeps_all_its_prose_in_whole_sentences(name):
    read = Read({"a.html": PAGES[name]})
    assert (read.texts, read.problems) == ([f"{A}\n{B}"], [])


def test_a_pages_heading_is_its_title_and_its_margins_are_counted():
    page = f"""<header>ある店の日記</header><ul><li><a href="/">ホーム</a> |</ul>
        <article><header><h1><a href="/1">忘れ物</a></h1></header><p>{A}<p>{B}</article>
        <div id="sidebar">広告です。</div><footer>転載を禁じます。</footer>"""
    read = Read({"a.html": page})
    assert (read.texts, read.found[0].title_end) == ([f"忘れ物\n{A}\n{B}"], 3)
    assert read.templates == [html.AROUND_THE_TEXT] * 4


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("EUC-JP", "幅は5".encode("euc_jp") + b"\xad\xd1\xa4\xc7\xad\xa1\xa4\xc0", "幅は5㎝で①だ"),
        ("ISO-2022-JP", A.encode("iso2022_jp"), A),
        ("UTF-8", f'<meta charset="Shift_JIS">{A}'.encode(), A),
    ],
)
def test_a_page_is_decoded_as_browsers_do(name, data, text):
    read = Read({"a.html": b"<p>" + data + b"</p>"})
    assert (read.reports[0].encoding, read.texts) == (name, [text])


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_one_unknown_character_does_not_cost_a_file_that_is_one_document(name):
    read = Read({name: f"{A}\n母に𠮟られた。".encode("shift_jis_2004")})
    assert read.texts[0].startswith(A)
    assert "母に\ufffd" in read.texts[0]
    assert [(note.template, note.line) for note in read.problems] == [(encoding.MENDED, 2)]


@pytest.mark.parametrize("name", ["utf-8", "cp932", "euc_jp"])
def test_a_cut_character_spoils_only_its_own_row(name):
    rows = [f"id,本文\n1,{A}\n2,弟が皿".encode(name)[:-1], f"3,{B}".encode(name)]
    first, cut, last = Read({"a.csv": b"\n".join(rows)}).found
    assert (first.text, last.text, cut.line, encoding.is_broken(cut.text)) == (A, B, 3, True)


REFUSED = {
    "a.srt": (structured.SUBTITLES, "1\n00:00:01,000 --> 00:00:02,000\n傘を忘れた\n"),
    "a.vtt": (structured.SUBTITLES, "WEBVTT\n\n00:01.000 --> 00:02.000\n傘を忘れた\n"),
    "a.rss": (structured.FEED, f'<?xml version="1.0"?><rss><item>{A}</item></rss>'),
    "a.conllu": (structured.TREEBANK, "# text = 傘だ\n1\t傘\t傘\tNOUN\t名詞\t_\t0\troot\t_\t_\n"),
    "a.mecab": (structured.TREEBANK, "傘\t名詞,一般,*,*,*,*,傘,カサ,カサ\nEOS\n"),
    "a.eml": (structured.MAIL, f"From: a\nMIME-Version: 1.0\n\n{A}"),
    "line.log": (structured.CHAT_EXPORT, f"[LINE] 姉とのトーク履歴\n\n9:00\t姉\t{A}\n"),
    "stamped.log": (
        structured.CHAT_EXPORT,
        f"[2024/04/01 9:00:00] 姉: {A}\n[2024/04/01 9:01:00] 兄: {B}",
    ),
    "dashed.log": (structured.CHAT_EXPORT, f"4/1/24, 9:00 - 姉: {A}\n4/1/24, 9:01 - 兄: {B}"),
    "spaced.log": (structured.CHAT_EXPORT, f"2024.04.01 月曜日\n9:00 姉 {A}\n9:01 兄 {B}\n"),
    "meeting.log": (structured.CHAT_EXPORT, f"姉  0:03\n{A}\n\n兄  0:09\n{B}\n"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_structured_text_is_refused_by_its_kind_whatever_its_name(name):
    template, text = REFUSED[name]
    read = Read({name: text, "renamed.txt": text})
    assert (read.texts, read.templates) == ([], [template] * 2)
    assert all(isinstance(problem, FileProblem) for problem in read.problems)


def test_prose_about_times_is_no_log():
    text = "7:00に起きた。\n2024年4月1日 9:00に家を出た。\n"
    assert Read({"a.txt": text}).texts == [text]


def test_a_book_from_aozora_bunko_is_one_document_with_a_title():
    rule = "-" * 50
    legend = f"{rule}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n{rule}"
    book = f"傘\n海野三郎\n\n{legend}\n\n{A}\n\n{B}\n\n\n底本：「傘」\n"
    (found,) = Read({"a.txt": book}).found
    assert (found.text, found.text[: found.title_end]) == (book, "傘\n海野三郎")


def test_only_a_saved_pages_own_parts_are_clutter():
    files = {"review_files/b.txt": A, "license_reviews.txt": B, "LICENSE.txt": A}
    files |= {"page.html": "<p>寝た。", "page_files/frame.html": "<p>広告だ。"}
    read = Read({"a.zip": zipped(files)})
    assert read.texts == [A, B, "寝た。"]
    assert read.templates == [clutter.ABOUT_THE_DATA, clutter.PART_OF_PAGE]


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("(^ ^) 顔文字 顔文字", "(^ ^)"),
        ("(^ ^) (^ ^) (^ ^)", "(^ ^)"),
        (r"New\ York New\ York New\ York", "New York"),
        (r"  \  \ ", " "),
        (r"\ \ \ "[:-1], "\\"),
        ("木  木", "木"),
        ("EOS EOS EOS", "EOS"),
        ("# # #", "#"),
        ("@ @ @", "@"),
    ],
)
def test_an_odd_word_costs_no_knp_document(line, word):
    assert Read({"a.knp": wind().replace("木 木 木", line)}).texts == [
        f"風が吹く。{word}を揺らす。"
    ]


def test_knp_documents_of_one_sentence_are_pointed_out_and_can_be_joined():
    knp = wind().replace("S-ID:d-1", "S-ID:d-1-0").replace("S-ID:d-2", "S-ID:d-2-0")
    assert Read({"a.knp": knp}).templates == [reading.LONE_SENTENCES]
    assert Read({"a.knp": knp}, unit="file").texts == ["風が吹く。木を揺らす。"]
    first, _, second = wind().partition("EOS\n")
    assert Read({"1.knp": f"{first}EOS\n", "2.knp": second}).templates == [reading.LONE_SENTENCES]
    blog = knp.replace("S-ID:d-", "S-ID:KN001_Sports_2-1-")
    assert [found.id for found in Read({"a.knp": blog}).found] == ["KN001_Sports_2"]


def tagged(name, noun="木"):
    knp = wind(name, noun, '<rel type="ガ" target="著者"/>')
    return knp.replace(f"<格解析結果:吹く/ふく:動1:ガ/C/風/0/0/{name}-1>", "")


def test_a_corpus_is_found_in_the_kyoto_corpus_layout(tmp_path):
    both = tagged("001") + tagged("002", "草") + tagged("003").replace("+ 1D", "+ 9D", 1)
    files = {"dat/rel/day.knp": both, "dat/syn/day.knp": both.replace("<rel ", "<no ")}
    files |= {"id/full/train.id": "001\n003\n", "id/full/valid.id": "002", "id/train.id": "002"}
    (tmp_path / "a.zip").write_bytes(zipped(files))
    train, dev, test, (damaged,) = read_corpus(tmp_path / "a.zip")
    assert ([d.id for d in train], [d.id for d in dev], test) == (["001"], ["002"], [])
    assert train[0].phrases[-1].tags
    assert str(damaged).startswith(f"{tmp_path}/a.zip/dat/rel/day.knp:43: [003] ")
    found = Read({"a.zip": zipped(files)}).found
    assert [(document.id, document.split) for document in found[:2]] == [
        ("001", "train"),
        ("002", "dev"),
    ]


def test_prose_in_a_records_list_is_pointed_out_once():
    posts = [{"text": f"{n}冊の本を買った。", "replies": [{"text": "読んだ？"}]} for n in (1, 2)]
    read = Read({"a.json": json.dumps(posts)})
    assert len(read.found) == 2
    assert [problem.values for problem in read.problems] == [{"field": "replies"}]


def test_a_block_beside_a_sidebar_is_read_and_a_hidden_one_is_counted():
    page = (
        '<div class="has-sidebar">本を買った。</div><p>家で読んだ。<p style="display: none">隠す。'
    )
    read = Read({"a.html": page})
    assert (read.texts, len(read.problems)) == (["本を買った。\n家で読んだ。"], 1)
