import pytest

from nlp.analysis.builtin import analyse
from nlp.document import RawDocument
from nlp.formats.dialogue import write_turns
from nlp.questions.nouns import Sort, find_nouns


def nouns_of(text, spoken=False):
    raw = RawDocument("d", *write_turns([("A", text)])) if spoken else RawDocument("d", text)
    return [noun for noun in find_nouns(analyse([raw])[0]) if not noun.is_event]


@pytest.mark.parametrize(
    ("said", "nouns"),
    [
        ("晩御飯食べました？", ["晩御飯"]),
        ("一人暮らしです。", ["一人暮らし"]),
        ("私実家にいます。", ["私", "実家"]),
        ("ずっと会社にいます。", ["会社"]),
        ("群馬にたくさん温泉がある。", ["群馬", "温泉"]),
    ],
)
def test_a_compound_is_whole_and_takes_in_no_neighbour(said, nouns):
    assert [noun.wording for noun in nouns_of(said, spoken=True)] == nouns


@pytest.mark.parametrize(
    ("said", "nouns"),
    [
        ("彼と付き合ってたことあります。", ["彼"]),  # たこ
        ("寒がりさんですか？", []),
        ("仕事でバタバタでした。", ["仕事"]),
        ("ライブを見に行きます。", ["ライブ"]),
        ("映画をご覧になりますか？", ["映画"]),
        ("かなりの倍率です。", ["倍率"]),
        ("色んな店があります。", ["店"]),
        ("服が子供っぽい。", ["服"]),
        ("りんごを食べた。", ["りんご"]),
    ],
)
def test_what_lacks_a_nouns_shape_or_surroundings_is_none(said, nouns):
    assert [noun.wording for noun in nouns_of(said, spoken=True)] == nouns


def test_an_auxiliarys_noun_and_a_time_zone_are_none():
    nouns = nouns_of("市は会場(UTC+9、以下同様)を使うことができる。")
    assert [noun.wording for noun in nouns] == ["市", "会場"]


def test_an_aside_and_an_adverbial_noun_are_doubtful():
    nouns = nouns_of("今日、委員長（カナダ）が来た。")
    assert [(noun.wording, noun.sort) for noun in nouns] == [
        ("今日", Sort.DOUBTFUL),
        ("委員長", Sort.PLAIN),
        ("カナダ", Sort.DOUBTFUL),
    ]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("行政書士事務所を探す。", ["行政書士"]),
        ("山田太郎が来た。", []),
        ("割引券を使う。", []),
        ("当店スタッフが選ぶ。", []),
    ],
)
def test_a_part_is_a_word_and_no_half_of_a_name(text, parts):
    assert [part.wording for part in nouns_of(text)[0].parts] == parts
