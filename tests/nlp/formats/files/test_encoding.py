import io

import pytest
from hypothesis import given

from nlp.formats import limits
from nlp.formats.files.encoding import is_broken, read_lines
from nlp.problems import InputError
from tests.nlp.messy_text import messy_text

ENCODINGS = ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16"]
BROWSERS = {"cp932": "whatwg-shift_jis", "euc_jp": "whatwg-euc-jp"}


def read(data):
    return list(read_lines(io.BytesIO(data), "a.txt"))


@pytest.mark.parametrize("name", ENCODINGS)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("count", [1, 15_001])
def test_encodings_and_line_endings_in_short_and_long_files(name, ending, count):
    line = "屋上で本を読んだ。a"
    assert read(((line + ending) * count).encode(name)) == [line + "\n"] * count


@pytest.mark.parametrize("name", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_a_long_file_may_have_any_character_where_the_sample_ends(name, shift):
    text = "a" * shift + "見た😊," * 40_000
    assert read(text.encode(name)) == [text]


def test_windows_own_characters():
    assert read("①髙橋さんが㈱に来た。".encode("cp932")) == ["①髙橋さんが㈱に来た。"]


@given(messy_text)
def test_utf8_is_never_misread_and_only_line_feeds_end_lines(text):
    text = text.replace("\r", "").replace("\ufeff", "")
    lines = read(text.encode())
    assert "".join(lines) == text
    assert len(lines) == text.removesuffix("\n").count("\n") + 1


@pytest.mark.parametrize(
    ("name", "cut"), [("utf-8", 10), ("cp932", 9), ("euc_jp", 9), ("iso2022_jp", 10)]
)
def test_a_cut_character_stays_in_its_line(name, cut):
    good = "屋上で本を読んだ。\n".encode(name)
    lines = read(good + good[:cut] + b"\n" + good)
    assert list(map(is_broken, lines)) == [False, True, False]
    assert all(line.endswith("\n") for line in lines)


def test_an_endless_line_is_refused():
    with pytest.raises(InputError) as raised:
        read(b"first\n" + b"a" * (limits.LINE_CHARACTERS + 1))
    assert (raised.value.problem.template, raised.value.problem.line) == (limits.LONG_LINE, 2)


def test_endless_lines_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "FILE_LINES", 3)
    assert len(read(b"\n" * 3)) == 3
    with pytest.raises(InputError, match="more than 3 lines"):
        read(b"\n" * 4)


def test_each_corpus_document_is_recognised_in_each_encoding(kwdlc):
    for path in sorted(kwdlc.rglob("*.org"))[:200]:
        text = "".join(line for line in read(path.read_bytes()) if not line.startswith("#"))
        for name in ENCODINGS:
            data = text.encode(name, "ignore")
            assert "".join(read(data)) == data.decode(BROWSERS.get(name, name))
