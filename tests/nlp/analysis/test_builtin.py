from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nlp.analysis.builtin import analyse
from nlp.analysis.weights import SHIPPED
from nlp.document import CASES, RawDocument
from nlp.formats.corpora import read_corpus
from tests.nlp.messy_text import messy_text


def analysed(text, **options):
    return analyse([RawDocument("d", text)], **options)[0]


def text_of(document, part):
    return document.text[part.start : part.end]


def omissions(document):
    return {text_of(document, p): p.omitted for p in document.phrases if p.omitted}


def test_finds_phrases_and_their_heads():
    document = analysed("太郎が本と赤い傘を買った。")
    assert [(text_of(document, p), p.parent, p.link) for p in document.phrases] == [
        ("太郎が", 4, "D"),
        ("本と", 3, "P"),
        ("赤い", 3, "D"),
        ("傘を", 4, "D"),
        ("買った。", None, "D"),
    ]


def test_marks_only_the_cases_asked_for():
    text = "太郎がパンを買った。すぐに食べた。"
    assert omissions(analysed(text)) == {"食べた。": ("ガ",)}
    assert omissions(analysed(text, cases=("ヲ",))) == {"食べた。": ("ヲ",)}
    assert omissions(analysed(text, cases=("ヲ", "ガ"))) == {"食べた。": ("ガ", "ヲ")}


def test_a_cut_keeps_the_whole_text():
    text = "本を読んだ。海へ行った。魚を見た。"
    document = analysed(text, sentences=2)
    assert document.text == text
    assert document.phrases == analysed(text).phrases[:4]


def test_half_width_text_is_read_as_full_width():
    half, full = analysed("ｶﾞｲﾄﾞを3冊買った｡"), analysed("ガイドを３冊買った。")
    words = [[m[2:] for p in document.phrases for m in p.morphemes] for document in (half, full)]
    assert words[0] == words[1]
    assert text_of(half, half.phrases[0]) == "ｶﾞｲﾄﾞを"


def test_a_word_wrapped_over_two_lines_stays_one_phrase():
    document = analysed("昨日は朝から雨が降っていたので、ケーキを食\nべた。")
    assert text_of(document, document.phrases[-1]) == "食\nべた。"
    assert document.phrases[-1].omitted == ("ガ",)


@given(messy_text | st.text(st.characters()))
@example(" \n　")
@example("\0本を\ud800読んだ")
@example("あ" * 3000)
@example("山に登って、" * 300)
def test_any_text_gives_exact_offsets_and_a_tree(text):
    phrases = analysed(text, cases=CASES).phrases
    morphemes = [morpheme for phrase in phrases for morpheme in phrase.morphemes]
    assert "".join(text[m.start : m.end] for m in morphemes) == "".join(text.split())
    assert all(a.start < a.end <= b.start for a, b in pairwise(morphemes))
    assert all(m.surface and m.lemma and m.reading for m in morphemes)
    assert all(phrase.morphemes for phrase in phrases)
    for _, group in groupby(range(len(phrases)), lambda index: phrases[index].sentence):
        *inner, root = indexes = list(group)
        assert phrases[indexes[0]].starts_bunsetsu
        assert (phrases[root].parent, phrases[root].link) == (None, "D")
        for index in inner:
            parent = phrases[index].parent
            assert index < parent <= root
            assert all(between.parent <= parent for between in phrases[index + 1 : parent])
            if not phrases[index + 1].starts_bunsetsu:
                assert not any(p.starts_bunsetsu for p in phrases[index + 1 : parent + 1])


def test_batches_and_threads_change_nothing():
    texts = ["本を読んだ。", "", "彼女は駅まで歩いて、電車に乗った。", "犬が走る"]
    documents = [RawDocument(str(number), texts[number % 4]) for number in range(600)]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda document: analyse([document])[0], documents))
    assert analyse(documents) == alone
    assert analyse([]) == []


def test_the_weights_are_under_ten_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 10_000_000


@pytest.mark.parametrize(("case", "lowest"), [("ガ", 0.83), ("ヲ", 0.58), ("ニ", 0.55)])
def test_agrees_with_the_experts_on_the_dev_split(kwdlc, case, lowest):
    experts = read_corpus(kwdlc, ["dev"]).dev
    ours = analyse([RawDocument(d.id, d.text) for d in experts], cases=[case])
    expected, found = (
        {(d.id, p.end) for d in documents for p in d.phrases if case in p.omitted}
        for documents in (experts, ours)
    )
    assert 2 * len(expected & found) / (len(expected) + len(found)) > lowest
