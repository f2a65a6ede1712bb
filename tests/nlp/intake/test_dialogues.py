"""The four forms of dialogue give one text, and neutral names leave no real one."""

import json
import re

import pytest

from nlp.document import RawDocument
from nlp.formats.columns import NO_SPEAKERS
from nlp.intake import IntakeOptions, intake_documents
from nlp.intake.names import with_neutral_names
from tests.nlp.formats.knp_samples import wind
from tests.nlp.intake.steps import Read, workbook

SPOKEN = [
    ("姉", "傘は持った？"),
    ("弟", "忘れました。"),
    ("姉", "貸してあげる"),
    ("弟", "借ります！"),
]
TEXT = "\n".join(f"{speaker}：{words}" for speaker, words in SPOKEN)
ROWS = "".join(f"{speaker},{words}\n" for speaker, words in SPOKEN)


def turns(speaker, words):
    return [{speaker: name, words: said} for name, said in SPOKEN]


FORMS = {
    "lines.txt": TEXT,
    "in-a-field.jsonl": json.dumps({"id": "d", "text": TEXT}),
    "in-a-cell.csv": f'id,text\n1,"{TEXT}"\n',
    "table.csv": f"話者,発話\n{ROWS}",
    "names.csv": f"name,text\n{ROWS}",
    "book.xlsx": workbook([["Speaker", "Text"], *SPOKEN]),
    "turns.json": json.dumps({"id": 1, "turns": turns("speaker", "text")}),
    "bare.json": json.dumps(turns("speaker", "utterance"), indent=1),
    "rows.jsonl": "\n".join(map(json.dumps, turns("speaker", "text"))),
    "messages.jsonl": json.dumps({"messages": turns("role", "content")}),
    "pairs.json": json.dumps([{"dialogue": SPOKEN}]),
    "strings.json": json.dumps({"id": 1, "dialogue": TEXT.split("\n")}),
    "parallel.json": json.dumps(
        {"turns": [{"en_speaker": "X"} | t for t in turns("ja_speaker", "text")]}
    ),
    "discord.json": json.dumps(
        {"messages": [{"author": {"name": name}, "content": words} for name, words in SPOKEN]}
    ),
    "nested.json": json.dumps([{"data": {"talk": turns("ja_speaker", "ja_sentence")}}]),
}


def spoken(found):
    return [(speaker, found.text[start:end]) for speaker, start, end in found.turns]


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_dialogue_unless_told_that_it_is_none(name):
    (found,) = Read({name: FORMS[name]}).found
    assert (found.text, spoken(found)) == (TEXT, SPOKEN)
    plain = Read({name: FORMS[name]}, dialogue=False)
    assert not any(found.turns for found in plain.found)
    assert all(words in "".join(plain.texts) for _, words in SPOKEN)


def test_knp_headers_name_the_speakers():
    knp = wind().replace("S-ID:d-1\n", "S-ID:d-1 speaker:姉\n").replace("d-2\n", "d-2 speaker:弟\n")
    (found,) = Read({"a.knp": knp}).found
    assert spoken(found) == [("姉", "風が吹く。"), ("弟", "木を揺らす。")]
    assert [found.text[phrase.start] for phrase in found.analysed.phrases] == list("風吹木揺")
    assert Read({"a.knp": knp}, dialogue=False).texts == ["風が吹く。木を揺らす。"]


@pytest.mark.parametrize(
    ("second_header", "meant"),
    [("speaker:弟", "著者"), ("speaker:姉", "読者"), ("speaker:弟 darega:1", "読者")],
)
def test_experts_call_the_second_speaker_the_reader(second_header, meant):
    knp = re.sub("<(?!rel).*?>", "", wind(features='<rel type="ガ" target="読者"/>'))
    knp = knp.replace("S-ID:d-1\n", "S-ID:d-1 speaker:姉\n").replace(
        "d-2\n", f"d-2 {second_header}\n"
    )
    (found,) = Read({"a.knp": knp}).found
    assert [tag.referent for tag in found.analysed.phrases[-1].tags] == [meant]


@pytest.mark.parametrize("column", ["dialogue_id", "dialogueId", "id"])
def test_rows_are_gathered_by_their_dialogues_id(column):
    rows = 'x,姉,行く？\ny,母,寝た？\nx,弟,"行く。\n待って。"\n,,すぐだ。\ny,父,\ny,父,まだだ。\n'
    read = Read({"a.csv": f"{column},speaker,text\n{rows}"})
    assert [(found.id, found.text) for found in read.found] == [
        ("x", "姉：行く？\n弟：行く。\n弟：待って。\n弟：すぐだ。"),
        ("y", "母：寝た？\n父：まだだ。"),
    ]
    assert [problem.line for problem in read.problems] == [7]


def test_typed_lines_keep_their_text_title_and_continuations():
    text = "雨の朝\n日時：4月1日\n\n姉: 傘は？\n\n弟: 10:30に\n取りに戻る。\n\n姉: 急いでね。\n"
    (found,) = Read({"a.txt": text}).found
    assert (found.text, found.text[: found.title_end]) == (text, "雨の朝\n日時：4月1日")
    assert spoken(found) == [
        ("姉", "傘は？"),
        ("弟", "10:30に\n取りに戻る。"),
        ("姉", "急いでね。"),
    ]


def test_a_script_keeps_its_text_and_its_turns_are_inside_the_brackets():
    text = (
        "雨の朝\n姉「傘は？」\n弟　「『忘れた』よ。\n戻る。」\n姉「急いでね」（笑う）\n弟「うん」"
    )
    (found,) = Read({"a.txt": text}).found
    assert (found.text, found.text[: found.title_end]) == (text, "雨の朝")
    assert spoken(found) == [
        ("姉", "傘は？"),
        ("弟", "『忘れた』よ。\n戻る。"),
        ("姉", "「急いでね」（笑う）"),
        ("弟", "うん"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "母は「行くの？」\n父が「行くよ」\n母は「待ってね」\n父が「うん」",
        "姉「行く？」と聞いた。\n弟「行く」と答えた。\n姉「待って」と言った。",
        "映画「七人の侍」\n小説「雪国」\n映画「生きる」\n小説「こころ」",
        "姉「行くよ」\n弟「待って」",
    ],
)
def test_other_quotations_are_no_script(text):
    assert Read({"a.txt": text}, unit="file").found[0].turns == ()


def test_an_empty_line_divides_dialogues_and_a_short_one_has_known_speakers():
    read = Read({"a.txt": f"{TEXT}\n\n{TEXT}よ\n\n姉：寝た？\n弟：まだ。\n"})
    assert [len(found.turns) for found in read.found] == [4, 4, 2]


@pytest.mark.parametrize(
    "text",
    [
        "材料：卵と砂糖\n作り方：よく混ぜる。\n材料：牛乳を少し\n作り方：温めて注ぐ。",
        "Q：返品できますか？\nA：できます。\nQ：送料は？\nA：かかりません。",
        "Ｑ１：返品できますか？\nＡ１：できます。\nＱ２：送料は？\nＡ２：かかりません。",
        "良い点：軽いです。\n悪い点：高いです。\n良い点：静かです。\n悪い点：遅いです。",
        "症状：映らない。\n対処：再起動する。\n症状：音が出ない。\n対処：音量を上げる。",
        "ご質問：返せますか？\nご回答：返せます。\nご質問：送料は？\nご回答：要ります。",
        "駅に着いた。傘がない。家に戻った。\n姉：行く？\n弟：行く。\n姉：待つよ。",
        "産地：青森\n等級：秀\n産地：長野\n等級：優",
        "姉：行くよ。\n弟：待って。",
        "姉：行くよ。\n姉：早く。\n弟：待って。\n弟：すぐだ。",
    ],
)
def test_labels_are_speakers_only_if_they_take_turns_or_the_user_says_so(text):
    assert Read({"a.txt": text}, unit="file").found[0].turns == ()
    assert len(Read({"a.txt": text}, dialogue=True).found[0].turns) == text.count("：")


@pytest.mark.parametrize(
    ("first", "second", "words"), [("森", "千葉", "行く。"), ("桜", "蓮", "行く？")]
)
def test_a_name_or_the_sound_of_talk_shows_a_dialogue(first, second, words):
    (found,) = Read({"a.txt": f"{first}：{words}\n{second}：待つ。\n{first}：急ぐ。"}).found
    assert len(found.turns) == 3


def test_a_column_of_any_numbering_divides_dialogues():
    rows = "1,t1,姉,行く？\n2,t1,弟,行く。\n3,t2,母,寝た？\n4,t2,父,まだだ。\n"
    read = Read({"a.csv": f"turn_id,talk_id,speaker,text\n{rows}"})
    assert [(found.id, found.text) for found in read.found] == [
        ("t1", "姉：行く？\n弟：行く。"),
        ("t2", "母：寝た？\n父：まだだ。"),
    ]


def test_speakers_under_no_known_name_are_asked_for():
    assert Read({"a.csv": ROWS}, dialogue=True).templates == [NO_SPEAKERS]
    assert Read({"a.csv": ROWS}, speaker_column="1").texts == [TEXT]


def test_a_survey_with_names_is_no_dialogue():
    rows = "".join(f"{name},{n}冊の本を読んだ。\n" for n, name in enumerate("姉弟母姉弟"))
    assert len(Read({"a.csv": f"氏名,本文\n{rows}"}).found) == 5


@pytest.mark.parametrize(("column", "authors"), [("title", "姉弟姉弟"), ("tag", "姉姉姉弟弟姉")])
def test_the_works_of_two_authors_are_no_dialogue(column, authors):
    rows = "".join(f"{name},本,{n}冊の本を読んだ。\n" for n, name in enumerate(authors))
    assert len(Read({"a.csv": f"author,{column},text\n{rows}"}).found) == len(authors)


def test_a_dialogue_is_cut_only_by_a_limit_that_was_given():
    documents = [RawDocument("talk", TEXT), RawDocument("diary", "起きた。食べた。歩いた。寝た。")]
    for is_given, cuts in ((False, [0, 1]), (True, [1, 1])):
        entries = intake_documents(documents, IntakeOptions(cut_dialogues=is_given))
        assert [entry.cut_sentences for entry in entries] == cuts


@pytest.mark.parametrize(
    ("text", "neutral"),
    [
        (
            "田中と林\n田中 太郎: 田中です。林さんは？\n"
            "林: 林道を太郎くんと歩いた。\n田中 太郎: 昨日田中家でね。",
            "AとB\nAさん：Aです。Bさんは？\nBさん：林道をAくんと歩いた。\nAさん：昨日A家でね。",
        ),
        (
            "係：お客様、関係者ですか？\n客：主人が係です。\n係：客室へどうぞ。",
            "Aさん：お客様、関係者ですか？\nBさん：主人が係です。\nAさん：客室へどうぞ。",
        ),
        (
            "B：Aさん、Cさんは？\nA：Aランチです。\nB：ゆきさんもね。\nゆき：ゆきどけだね。",
            "Bさん：Aさん、Cさんは？\nAさん：Aランチです。\nBさん：Dさんもね。\nDさん：ゆきどけだね。",
        ),
        (
            "スタッフ：スタッフです。\n小鳥遊結衣：小鳥遊結衣です。\nスタッフ：どうぞ。",
            "Aさん：スタッフです。\nBさん：Bです。\nAさん：どうぞ。",
        ),
        (
            "田中「林さん、行く？」\n林「行く」\n田中「待って」",
            "Aさん：Bさん、行く？\nBさん：行く\nAさん：待って",
        ),
        (
            "森：営業の森です。深い森が好きで、森の中を歩きます。\n"
            "原：森さん、森はどこ？\n林：森が案内します。森へ行こう。\n森：森で待ちます。",
            "Aさん：営業のAです。深い森が好きで、森の中を歩きます。\n"
            "Bさん：Aさん、森はどこ？\nCさん：Aが案内します。森へ行こう。\nAさん：森で待ちます。",
        ),
        (
            "山田部長：Kenは来た？\nKen：Kentにいます、山田さん。\n山田部長：そうか。",
            "Aさん：Bは来た？\nBさん：Kentにいます、Aさん。\nAさん：そうか。",
        ),
    ],
)
def test_neutral_names_replace_labels_and_mentions_but_no_other_words(text, neutral):
    (found,) = Read({"a.txt": text}).found
    assert with_neutral_names(found).raw == Read({"a.txt": neutral}).found[0].raw


def test_neutral_names_reach_ids_which_stay_apart():
    said = "{0}：傘は持った？\n{1}：忘れました。\n{0}：貸してあげる。\n{1}：借ります。"
    documents = [
        RawDocument("山田太郎とのトーク", said.format("山田太郎", "佐藤")),
        RawDocument("森とのトーク", said.format("森", "佐藤")),
        RawDocument("ken01_kent", said.format("Ken", "a")),
    ]
    entries = intake_documents(documents, IntakeOptions(neutral_names=True))
    assert [entry.id for entry in entries] == ["Aとのトーク", "Aとのトーク_2", "A01_kent"]


def test_neutral_names_reach_knp_headers_words_and_tags():
    tag = '<rel type="ヲ" target="田中太郎" sid="d-2" id="0"/><正規化代表表記:田中/たなか>'
    name = "田中 たなか 田中 名詞 6 人名 5 * 0 * 0 NIL\n太郎 たろう 太郎"
    knp = wind(features=tag).replace("木 木 木", name)
    knp = knp.replace("d-1\n", "d-1 speaker:田中太郎\n").replace("d-2\n", "d-2 speaker:佐藤\n")
    knp = knp.replace("speaker:佐藤", "speaker:佐藤 MEMO:佐藤の返事")
    found = with_neutral_names(Read({"a.knp": knp}).found[0])
    assert found.text == found.analysed.text == "Aさん：風が吹く。\nBさん：Aを揺らす。"
    assert found.analysed.phrases[-1].tags[0].phrase == 2
    assert not any(
        part in found.analysed.knp for part in ("田中", "たなか", "太郎", "たろう", "佐藤")
    )
