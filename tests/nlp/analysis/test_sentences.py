import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.analysis.sentences import LONGEST_SENTENCE, split_sentences


def sentences_of(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "雨が降った。|傘を買った！|高い？|まあいい",
        "彼は「行く。すぐ戻る。」と言った。|戻らなかった。",
        "「おはよう。」|「おはよう！」|二人は歩き出した。",
        "「閉じ忘れた。|次の文です。|最後の文です。",
        "安い！と思って買った。|Yahoo!ニュースで見た。",
        "詳しくは https://example.com/a?b=1.2!c をご覧ください。|以上です。",
        "円周率は３．１４である．|値は3.14だ.|終わり｡|ｵﾜﾘ",
        "楽しかったです😀|また行きたい♪|今日は🍣を食べた。",
        "最高でした！！😀|また来ます。（笑）|では",
        "新商品が入りました　|ぜひお試しください |お待ちしています",
        "お知らせ\n|明日は休みます\r\n|・本店\n|・支店",
        "駅前に新しくできた店で、\n昼ご飯を\n食べました。",
        "昨日は朝から雨が降っていたので、図書\n館で一日じゅう本を読んで過ごしていま\nした。|楽しかった。",
        "段落は、\n\n|ここで変わる。",
    ],
)
def test_finds_the_marked_boundaries(marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert sentences_of(marked.replace("|", "")) == expected


def test_cuts_an_endless_sentence_at_commas():
    sentences = sentences_of("山に登って、" * 500)
    assert len(sentences) == 8
    assert all(sentence.endswith("、") for sentence in sentences)


@given(st.text("あたす。！.「」（)、 　\n\r\0😀h", max_size=60), st.sampled_from([1, 40]))
def test_sentences_hold_all_the_text_once(piece, repeats):
    text = piece * repeats
    sentences = sentences_of(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(0 < len(s) <= LONGEST_SENTENCE and s == s.strip() for s in sentences)
