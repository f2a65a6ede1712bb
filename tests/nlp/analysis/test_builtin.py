from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nlp.analysis.builtin import analyse
from nlp.analysis.markup import HIDDEN, mask_markup
from nlp.analysis.weights import SHIPPED
from nlp.document import CASES, RawDocument
from nlp.formats.corpora import read_corpus
from nlp.formats.dialogue import write_turns
from nlp.questions.build import build_questions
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


@pytest.mark.parametrize(
    "text",
    [
        "上さんは甘ったるい調子で云った。",
        "新製品は軽さを重視している。",
        "太郎が駅で友達に会った。",
        "大阪暑い",
        "今日お腹痛い",
    ],
)
def test_a_written_subject_gets_no_question(text):
    assert build_questions(analysed(text)) == []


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


def reading_of(document):
    """What the analyser made of a text, whatever its offsets and wherever markup divided a word."""
    return [
        ("".join(m.surface for m in p.morphemes), p.sentence, p.parent, p.omitted)
        for p in document.phrases
    ]


@pytest.mark.parametrize(
    "written",
    [
        "｜長老《ちょうろう》は山《やま》を見《み》た。水を［＃「水を」に傍点］飲んだ。",
        "|長老《エルダー》は山(やま)を《《見た》》。[[rb:水 > みず]]を飲んだ。",
        '<p class="a">長老は<ruby>山<rp>(</rp><rt>やま</rt></ruby>を見た。'
        "<br/>&quot;水&#34;を飲んだ。</p>",
        "[長老](https://example.com/a)は**山**を見た。![図](a.png)水を飲\u200bんだ。",
        "⻑⽼は⼭を⾒た。⽔を飲んだ。",
        "長老は山を見た．水を飲んだ．",
        f"{'-' * 30}\n【テキスト中に現れる記号について】\n《》：ルビ\n{'-' * 30}\n"
        "長老は山を見た。水を飲んだ。\n\n底本：「山の話」\n入力：某",
    ],
)
def test_ruby_markup_and_look_alikes_change_nothing_but_offsets(written):
    document = analysed(written)
    assert reading_of(document) == reading_of(analysed("長老は山を見た。水を飲んだ。"))
    assert document.text == written
    assert document.phrases[-1].start == written.index("飲")


@pytest.mark.parametrize("text", ["映画《タイタニック》を見た。", "値が a<x かつ c>d になる。"])
def test_brackets_that_are_no_markup_stay(text):
    assert mask_markup(text) == text


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("ありがとね。", "ありがと"),
        ("雨じゃないですねー", "です"),
        ("調べましょうか？", "ましょう"),
        ("寝た(^_^;)", "(^_^;)"),
    ],
)
def test_words_of_conversation_are_whole(text, word):
    assert word in [m.surface for phrase in analysed(text).phrases for m in phrase.morphemes]


def test_speakers_names_change_nothing():
    def dialogue(first, second):
        text, turns = write_turns([(first, "何を買いますか"), (second, "傘を買いました")])
        return analyse([RawDocument("d", text, turns)])[0]

    assert reading_of(dialogue("A", "B")) == reading_of(dialogue("笑う人", "店員が"))
    assert list(omissions(dialogue("A", "店員が"))) == ["買いますか", "買いました"]


@given(messy_text | st.text(st.characters()))
@example(" \n　")
@example("\0本を\ud800読んだ")
@example("あ" * 3000)
@example("山に登って、" * 300)
def test_any_text_gives_exact_offsets_and_a_tree(text):
    phrases = analysed(text, cases=CASES).phrases
    morphemes = [morpheme for phrase in phrases for morpheme in phrase.morphemes]
    words = "".join(text[m.start : m.end] for m in morphemes)
    assert "".join(words.split()) == "".join(mask_markup(text).replace(HIDDEN, "").split())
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
