import pytest

from nlp.analysis.words import split_words
from nlp.questions.records import Span


def words_of(text):
    return split_words(text, Span(0, len(text))).morphemes


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("私もいないです。", ["私"]),
        ("傘は重たいですよ", ["傘"]),
        ("正座してたら足がしびれた", ["正座", "足"]),
        ("台湾とか中国とかも", ["台湾", "中国"]),
        ("少ないかな？", []),
        ("まぁ、いいですねぇ", []),
        ("ワインですしね", ["ワイン"]),
        ("人がいますね", ["人"]),
        ("なんか雨です", ["雨"]),
        ("聞いちゃうかも", []),
        ("朝食付きの宿", ["朝食", "宿"]),
        ("お日にちはいつですか", ["日にち", "いつ"]),
    ],
)
def test_endings_and_particles_are_not_read_as_nouns(text, nouns):
    assert [word.surface for word in words_of(text) if word.pos == "名詞"] == nouns


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("結構なお値段", "結構な"),
        ("のどかなところ", "のどかな"),
        ("静かな", "静かな"),
        ("何とか初戦に勝つ", "何とか"),
        ("仕方ないです。", "仕方ない"),
    ],
)
def test_a_word_that_holds_such_an_ending_stays_whole(text, word):
    assert words_of(text)[0].surface == word
