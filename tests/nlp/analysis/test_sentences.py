import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.analysis.boundaries import LONGEST_SENTENCE, split_sentences
from nlp.analysis.sentences import count_cut_sentences, find_sentences, find_title_end
from nlp.document import RawDocument
from nlp.formats.dialogue import write_turns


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
        "席を取りました(^o^)|妹と行きます(*^_^*)|楽しみ(´・ω・`)|遅れるかもm(_ _)m|では",
        "寝坊した(笑)|走ったwww|間に合った…|風呂に入る…|疲れました☆|もう寝るね 笑 |おやすみ",
        "今日は雨…|傘が無い…|それは…困る",
        "モーニング娘。の曲と、えっと…その、図1(a)と(株)山田の話(UTC+9)です。",
        "手法を述べる．|CRFを使う[3]．|精度は95%．|2割が誤り．|値は3．14だった．|資料.pdfを見よ．",
        "https://example.com/news/2012/03/04/12345\n|駅前の店で、新しい傘が発売されました。",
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


@given(st.text("あたす。！.「」（)、 　\n\r\0😀h^w…", max_size=60), st.sampled_from([1, 40]))
def test_sentences_hold_all_the_text_once(piece, repeats):
    text = piece * repeats
    sentences = sentences_of(text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(0 < len(s) <= LONGEST_SENTENCE and s == s.strip() for s in sentences)


def found(text, limit=None, **fields):
    return [
        text[start:end] for start, end in find_sentences(RawDocument("d", text, **fields), limit)
    ]


@pytest.mark.parametrize(
    "heading",
    [
        "https://example.com/a/1/",
        "2021-05-06 09:30",
        "2021年5月6日(木)",
        "傘を買った話",
        "# 雨が降る",
        "【急募】",
    ],
)
def test_a_heading_is_no_sentence_to_count(heading):
    text = f"{heading}\n朝だ。起きた。\n{heading}\n歩いた。着いた。"
    document = RawDocument("d", text)
    assert found(text, 3) == [heading, "朝だ。", "起きた。", heading, "歩いた。"]
    assert count_cut_sentences(document, 3) == 1
    assert find_title_end(document, find_sentences(document)) == len(heading)


@pytest.mark.parametrize(
    "text", ["公園に行った\n楽しかった。また行く。", "昨日買った傘\nもう壊れた"]
)
def test_a_missing_full_stop_makes_no_title(text):
    document = RawDocument("d", text)
    assert find_title_end(document, find_sentences(document)) == 0


def test_a_title_that_the_file_names_does_not_count():
    text = "傘を買った。\n朝だ。起きた。"
    assert found(text, 1, title_end=6) == ["傘を買った。", "朝だ。"]


def test_a_turn_ends_a_sentence_and_leaves_out_its_speaker():
    text, turns = write_turns([("A", "昨日は駅で、"), ("B", "え？ 誰と"), ("A", "兄と")])
    assert found(text, turns=turns) == ["昨日は駅で、", "え？", "誰と", "兄と"]
