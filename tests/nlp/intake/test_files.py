"""Each kind of file gives the questions that clean JSON Lines gives."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest

from nlp.formats import columns, documents, jsonl, limits, tabular
from nlp.formats.files import archives, clutter, compression
from nlp.formats.files.encoding import BROKEN_CHARACTERS
from nlp.formats.knp import reader
from nlp.formats.records import UNOPENED
from nlp.formats.tables.documents import EXTRA_CELLS
from nlp.intake import (
    Entry,
    FileProblem,
    FileReport,
    IntakeOptions,
    Source,
    intake,
    is_fault,
    reading,
)
from nlp.problems import Problem
from tests.nlp.formats.knp_samples import wind
from tests.nlp.intake.steps import workbook, zipped

A = "昨日は図書館へ行きました。そこで本を3,000円で買いました。"
B = "講師陣が丁寧に教えます。いつでも質問できます。"
JSONL = "".join(json.dumps({"id": i, "text": t}) + "\n" for i, t in [("a", A), ("b", B)])


@pytest.fixture
def take(tmp_path):
    def take(name, content, **options):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        items = intake([Source(path, name)], IntakeOptions(**options))
        return [item for item in items if not isinstance(item, FileReport)]

    return take


def entries(items):
    return [item for item in items if isinstance(item, Entry)]


def is_problem(item):
    return isinstance(item, Problem) and is_fault(item)


def problems(items):
    return [(item.template, item.file, item.line) for item in items if is_problem(item)]


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content := content.encode())
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


CSV = f'id,text\na,"{A}"\nb,{B}\n'
FILES = {
    "lines.txt": f"{A}\n{B}\n",
    "paragraphs.TXT": f"\r\n{A}\r\n\u3000\r\n\r\n{B}".encode("cp932"),
    "no-extension": JSONL,
    "spaced.JSONL": "\ufeff\n" + JSONL.replace("\n", "\r\n\r\n").replace('"text"', '"Text"'),
    "array.json": json.dumps([{"本文": A}, {"本文": B}], indent=2),
    "clean.csv": CSV,
    "titled.CSV": f"調査の結果\r\n\r\nID; Text \r\na;{A}\r\n;\r\nb;{B}\r\n".encode("euc_jp"),
    "typed.csv": f'id, text\na, "{A}"\nb, {B}\n',
    "unquoted.tsv": f"id\t本文\na\t{A}\nb\t{B}\n",
    "unicode-text.txt": f"id\t本文\r\na\t{A}\r\nb\t{B}\r\n".encode("utf-16"),
    "one-column.csv": f"text\n{A}\n{B}\n",
    "no-header.csv": f'1,"{A}"\n2,{B}\n',
    "no-header-one-column.csv": f"{A}\n{B}\n",
    "own-header.csv": f'お客様の声\n番号,氏名,ご感想\n1,山田,"{A}"\n2,佐藤,{B}\n',
    "book.xlsx": workbook([["件数", 2]], [["調査"], [], ["ID", "本文"], [1, A], [], [2, B]]),
    "sheets.xlsx": workbook([["text"], [A]], [[None, "text"], [None, B]]),
    "a.jsonl.gz": gzip.compress(JSONL.encode()),
    "a.csv.BZ2": bz2.compress(CSV.encode("cp932")),
    "a.txt.xz": lzma.compress(f"{A}\n{B}\n".encode()),
    "a.xlsx.gz": gzip.compress(workbook([["text"], [A], [B]])),
    "a.ZIP": zipped(
        {"d/a.txt": A, "__MACOSX/d/._a.txt": "x", "b.txt.gz": gzip.compress(B.encode())}
    ),
    "book.zip": zipped({"b.xlsx": workbook([["text"], [A], [B]]), "~$b.xlsx": "lock"}),
    "a.tar.gz": tarred({"a.txt": A, "README.md": "これは説明です。", "b.txt": B}),
    "sentences.org": f"# S-ID:a-1\n{A}\n# S-ID:b-1\n{B}\n",
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_gives_the_same_questions(take, name):
    clean = [(entry.text, entry.questions) for entry in take("clean.jsonl", JSONL)]
    assert all(questions for _, questions in clean)
    items = take(name, FILES[name])
    assert problems(items) == []
    assert [(entry.text, entry.questions) for entry in entries(items)] == clean


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_a_web_page_gives_its_main_text(take, encoding):
    page = f"""<!DOCTYPE html><html><head><meta charset="{encoding}"><script>var a;</script></head>
        <body><nav><a href="/">ホームへ戻る</a></nav><article><p>{A}</p><p>{B}</p>
        <p><ruby>漢字<rt>かんじ</rt></ruby>も&lt;b&gt;も読めます。</p></article>
        <footer>無断転載を禁じます。</footer></body></html>"""
    [entry] = entries(take("page.HTML", page.encode(encoding)))
    assert entry.text == f"{A}\n{B}\n漢字も<b>も読めます。"


@pytest.mark.parametrize("page", [f"<p>{A}</p>", f"<html><table><tr><td>{A}</table></html>"])
def test_a_fragment_and_a_page_laid_out_as_a_table(take, page):
    assert take("page.htm", page)[0].text == A


@pytest.mark.parametrize(
    ("text", "unit", "count"),
    [
        (A, "file", 1),
        ("本を読んだ。\n面白かった。\n", "file", 1),
        ("昨日は本を読んだ。とても面白\nかった。また読みた\nい。\n", "file", 1),
        ("本を読んだ。\n面白かった。\n\n海へ行った。\n", "paragraph", 2),
        (f"{A}\n\n{B}\n{A}{B}\n", "line", 3),
        ("".join(f"{n}冊の本を読んだ。\n" for n in range(40)), "line", 40),
    ],
)
def test_the_unit_of_plain_text_is_assumed_and_told(text, unit, count):
    report, *found = intake([Source(text.encode(), "a.txt")], IntakeOptions())
    assert (report.unit, len(found)) == (unit, count)


@pytest.mark.parametrize(
    ("unit", "found"),
    [
        ("file", [("a", None, f" {A}\n{B}\n\n見た。\n")]),
        ("paragraph", [("a-1", 1, f" {A}\n{B}"), ("a-2", 4, "見た。")]),
        ("line", [("a-1", 1, f" {A}"), ("a-2", 2, B), ("a-3", 4, "見た。")]),
    ],
)
def test_the_unit_can_be_chosen(take, unit, found):
    items = take("a.txt", f" {A}\n{B}\n\n見た。\n", unit=unit)
    assert [(entry.id, entry.line, entry.text) for entry in entries(items)] == found


def test_an_ambiguous_column_is_asked_for_and_can_be_named(take):
    table = f"id,質問,回答\n7,{A.replace(',', '')},{B}\n"
    [problem] = take("a.csv", table)
    assert str(problem) == "a.csv:1: " + columns.AMBIGUOUS_COLUMN % {"columns": "質問, 回答"}
    for name in ("回答", "3"):
        [entry] = take("a.csv", table, text_column=name)
        assert (entry.id, entry.text, entry.line) == ("7", B, 2)
    [problem] = take("a.csv", table, text_column="答え")
    assert "id, 質問, 回答" in str(problem)


def test_a_json_field_can_be_named(take):
    record = json.dumps({"id": 0, "review": B, "reply": A})
    assert "review, reply" in str(take("a.jsonl", record)[0])
    assert take("a.jsonl", record, text_column="Review")[0][:2] == ("0", B)


@pytest.mark.parametrize(
    ("name", "content", "template", "line"),
    [
        ("a.jsonl", JSONL.replace("\n", '\n{"text": "途中\n', 1), jsonl.BAD_JSON, 2),
        ("a.jsonl", JSONL + "[" * 100_000, jsonl.BAD_JSON, 3),
        ("a.jsonl", JSONL + '{"text": null}', tabular.NO_TEXT_FIELD, 3),
        ("a.jsonl", JSONL + '{"text": "あ\\ud800"}', BROKEN_CHARACTERS, 3),
        ("a.jsonl", JSONL + f'{{"text": "{"あ" * 200_001}"}}', limits.LONG_DOCUMENT, 3),
        ("a.txt", f"{A}\n".encode() + b"\xe3\x81 \xff\n" + B.encode(), BROKEN_CHARACTERS, 2),
        ("a.csv", f"{CSV}c,{A}\n", EXTRA_CELLS, 4),
        (
            "a.knp",
            wind("a") + "# S-ID:b-1 ERROR:x\nEOS\n" + wind("c", "草"),
            reader.FAILED_SENTENCE,
            21,
        ),
        (
            "a.knp",
            (wind("a") + wind("b", "草")).encode() + b"# S-ID:c-1\n\xe3",
            BROKEN_CHARACTERS,
            42,
        ),
    ],
    ids=range(9),
)
def test_a_bad_document_is_located_and_the_others_are_read(take, name, content, template, line):
    items = take(name, content, unit="line")
    assert problems(items) == [(template, name, line)]
    assert len(entries(items)) == 2
    assert not any(isinstance(item, FileProblem) for item in items)


UNREADABLE = {
    "empty.jsonl": ("", reading.NO_DOCUMENTS),
    "header.csv": ("id,text\n", reading.NO_DOCUMENTS),
    "empty.zip": (zipped({}), reading.NO_DOCUMENTS),
    "figures.csv": ("a,b\n1,2\n", columns.NO_TEXT_COLUMN),
    "a.pdf": ("%PDF-1.7\nこれは本です。", documents.NOT_TEXT),
    "a.docx": (zipped({"word/document.xml": A}), documents.NOT_TEXT),
    "cut.zip": (zipped({"a.txt": A})[:-30], compression.DAMAGED_ARCHIVE),
    "cut.jsonl.gz": (gzip.compress(JSONL.encode() * 20_000)[:-9], compression.DAMAGED_ARCHIVE),
    "cut.tar.gz": (tarred({"a.txt": A, "b.txt": B})[:-60], compression.DAMAGED_ARCHIVE),
    "tree.txt": ("# S-ID:1\n風が──┐\n  吹く。\nEOS\n" * 3, reader.NOT_TAB),
    "juman.txt": ("風 かぜ 風 名詞 6 普通名詞 1 * 0 * 0 NIL\nEOS\n", reader.NOT_TAB),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_one_problem(take, name):
    content, template = UNREADABLE[name]
    [problem] = take(name, content)
    assert isinstance(problem, FileProblem)
    assert (problem.template, problem.file) == (template, name)


def test_a_missing_file_does_not_stop_the_next(tmp_path):
    (tmp_path / "b.jsonl").write_text(JSONL)
    sources = [Source(tmp_path / name, name) for name in ("a.txt", "b.jsonl")]
    items = list(intake(sources, IntakeOptions()))
    assert (problems(items), len(entries(items))) == ([(UNOPENED, "a.txt", None)], 2)


CORPUS = {
    "C/README.md": "これは説明です。",
    "C/org/w/a.org": "# S-ID:a-1\n風が吹く。\n# S-ID:a-2\n木を揺らす。\n",
    "C/id/train.id": "a\nb\n",
    "C/knp/w/a.knp": wind("a"),
    "C/knp/w/b.knp": wind("b", "草"),
    "__MACOSX/C/knp/w/._a.knp": "\0\5\26\7",
}


@pytest.mark.parametrize("name", ["c.zip", "c.tgz", "c"])
def test_a_corpus_gives_each_document_once_from_its_knp(tmp_path, name):
    if name == "c":
        zipfile.ZipFile(io.BytesIO(zipped(CORPUS))).extractall(tmp_path / name)
    else:
        (tmp_path / name).write_bytes((zipped if name == "c.zip" else tarred)(CORPUS))
    items = list(intake([Source(tmp_path / name, name)], IntakeOptions()))
    assert [(item.id, item.file, item.knp, item.split) for item in entries(items)] == [
        ("a", f"{name}/C/knp/w/a.knp", wind("a"), "train"),
        ("b", f"{name}/C/knp/w/b.knp", wind("b", "草"), "train"),
    ]
    assert {item.template for item in items if isinstance(item, Problem)} == {
        clutter.ABOUT_THE_DATA,
        clutter.BESIDE_KNP,
        clutter.SYSTEM_FILE,
    }


def test_an_archive_names_what_it_leaves_out(take):
    items = take("a.zip", zipped({"a.png": "x", "b.zip": zipped({}), "c.xlsx": "x", "d.txt": A}))
    assert [item.file for item in items if isinstance(item, Problem)] == [
        "a.zip/a.png",
        "a.zip/b.zip",
        "a.zip/c.xlsx",
    ]
    assert len(entries(items)) == 1


def test_names_in_a_zip_from_japanese_windows(take):
    data = zipped({"xxxxxx.txt": A}).replace(b"xxxxxx", "お話し".encode("cp932"))
    assert entries(take("a.zip", data))[0].id == "お話し"


@pytest.mark.parametrize("name", ["big.txt", "big.txt.gz", "big.zip", "big.tar.gz", "inner-gz.zip"])
def test_size_is_measured_unpacked_before_anything_is_read(take, monkeypatch, name):
    monkeypatch.setattr(limits, "FILE_BYTES", 50_000)
    text = f"{A}\n" * 1000
    content = {
        "big.txt": text,
        "big.txt.gz": gzip.compress(text.encode()),
        "big.zip": zipped({"a.txt": A, "b.txt": text}),
        "big.tar.gz": tarred({"a.txt": A, "b.txt": text}),
        "inner-gz.zip": zipped({"a.txt.gz": gzip.compress(text.encode()), "b.txt": B}),
    }[name]
    assert problems(take(name, content)) == [(limits.LARGE_FILE, name, None)]


def test_too_many_files(take, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 1)
    [problem] = take("a.zip", zipped({"a.txt": A, "b.txt": B}))
    assert problem.template == archives.MANY_FILES


def test_too_large_a_page(take, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_CHARACTERS", 20)
    [problem] = take("a.html", f"<p>{A}</p>")
    assert problem.template == documents.LARGE_WHOLE
