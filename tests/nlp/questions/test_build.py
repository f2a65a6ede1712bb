from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.analysis.builtin import analyse
from nlp.document import CASES, RawDocument
from nlp.formats.corpora import read_corpus
from nlp.formats.dialogue import write_turns
from nlp.formats.knp.reader import read_knp
from nlp.questions.build import build_questions
from nlp.questions.context import LONGEST_CONTEXT
from nlp.questions.nouns import find_nouns
from nlp.questions.options import MOST_PHRASES
from nlp.questions.records import FIXED_OPTIONS
from tests.nlp.messy_text import messy_text


def analysed(text, **options):
    return analyse([RawDocument("d", text)], **options)[0]


def omitting(phrase, cases):
    return phrase._replace(omitted=cases, estimates=())


def asked_at(marked, case="ガ"):
    """The text and its question, with the case omitted by just the phrase that * stands in."""
    text, offset = marked.replace("*", ""), marked.index("*")
    document = analysed(text)
    phrases = [omitting(p, (case,) * (p.start <= offset < p.end)) for p in document.phrases]
    [question] = build_questions(document._replace(phrases=tuple(phrases)), cases=[case])
    return text, question


def offered(text, question):
    return [text[option.start : option.end] for option in question.options[: -len(FIXED_OPTIONS)]]


def split_like_knp(marked):
    """A document with a phrase between bars, each on the next; * marks those that omit ガ."""
    parts = marked.split("|")
    document = analysed(marked.replace("|", "").replace("*", ""))
    morphemes = [morpheme for phrase in document.phrases for morpheme in phrase.morphemes]
    phrases, end = [], 0
    for index, part in enumerate(parts, 1):
        start, end = end, end + len(part.strip("*"))
        phrases.append(
            document.phrases[0]._replace(
                morphemes=tuple(m for m in morphemes if start <= m.start < end),
                parent=index if index < len(parts) else None,
                omitted=("ガ",) * ("*" in part),
                estimates=(),
            )
        )
    return document._replace(phrases=tuple(phrases))


def assert_sound(document, questions):
    assert [q.phrase for q in questions] == sorted(q.phrase for q in questions)
    for question in questions:
        shown, predicate, phrase = question.shown, question.predicate, question.phrase
        options = question.options[: -len(FIXED_OPTIONS)]
        assert question.options[len(options) :] == FIXED_OPTIONS
        assert document.text[: predicate.end].endswith(question.wording)
        assert 0 <= question.doubt < 1
        assert shown.start <= question.blank <= predicate.start < predicate.end <= shown.end
        spans = [(option.start, option.end) for option in options]
        assert spans == sorted(spans)
        wholes = dict(spans).items()  # a compound's parts start where it does
        assert all(a[1] <= b[0] for a, b in pairwise(sorted([*wholes, predicate])))
        assert len(set(offered(document.text, question))) == len(options) <= MOST_PHRASES
        for option in options:
            head = document.phrases[option.phrase]
            assert shown.start <= option.start < option.end <= shown.end
            assert not option.start < question.blank < option.end
            assert head.start < option.end <= head.end
            assert head.sentence <= document.phrases[phrase].sentence


@pytest.mark.parametrize(
    ("marked", "wording"),
    [
        ("閣議の報告から*させていただきます。", "させていただきます"),
        ("本を*読んで、寝た。", "読んで"),
        ("酒を*飲みませんでした。", "飲みませんでした"),
        ("カードを*使えませんので、", "使えません"),
        ("昔は野球を*やってたし。", "やってたし"),
        ("最近は*見かけないですねー。", "見かけないです"),
        ("初心者を対象に*します。", "対象にします"),
        ("風邪に気を*つけて、", "気をつけて"),
        ("あちこち動き*回ります。", "動き回ります"),
        ("映画を*見に行く。", "見に"),
        ("車で行く*予定なので、", "予定なので"),
        ("何を*考えてるの？", "考えてる"),
    ],
)
def test_wording_is_the_whole_predicate_as_written(marked, wording):
    assert asked_at(marked)[1].wording == wording


@pytest.mark.parametrize(
    ("case", "marked"),
    [
        ("ガ", "_駅前で本を*買った。"),
        ("ガ", "しかし、_本を*買った。"),
        ("ガ", "雨が降ったので_傘を*買った。"),
        ("ガ", "この本は_図書館で*借りた。"),
        ("ガ", "_海水を利用した*風呂です。"),
        ("ガ", "彼が来ると_*思う。"),
        ("ガ", "「_本を*読んだ」と彼が言った。"),
        ("ヲ", "太郎が店で_*買った。"),
        ("ヲ", "太郎が_棚に*置いた。"),
        ("ニ", "太郎が_手紙を*渡した。"),
    ],
)
def test_the_blank_is_where_the_argument_would_be_said(case, marked):
    assert asked_at(marked.replace("_", ""), case)[1].blank == marked.index("_")


@pytest.mark.parametrize(
    ("marked", "predicate"),
    [
        ("魚を|*食べる|ことが|*できる。", "食べることができる"),
        ("本を|*読む|必要が|*あります。", "読む必要があります"),
        ("本を|*読んで|*いただく|ことが|できる。", "読んでいただくことができる"),
        ("本を|*読まなければ|*ならない。", "読まなければならない"),
        ("本を|*読む|ことを|好む。", "読む"),
    ],
)
def test_a_compound_over_several_phrases_is_one_question(marked, predicate):
    document = split_like_knp(marked)
    [question] = build_questions(document)
    assert (document.text[slice(*question.predicate)], question.phrase) == (predicate, 1)


def test_an_auxiliary_is_not_asked_about_when_its_verb_has_a_subject():
    assert build_questions(split_like_knp("彼が|読む|ことが|*できる。")) == []


def test_options_are_whole_noun_phrases_from_no_later_sentence():
    text, question = asked_at("「桐学舎」の講師陣が来た。生徒を*支えます。保護者も来た。")
    assert offered(text, question)[:2] == ["桐学舎", "講師陣"]
    assert "保護者" not in offered(text, question)


def test_a_noun_that_only_joins_clauses_is_not_offered():
    nouns = find_nouns(analysed("犬が鳴いた際に、外を見た。"))
    assert [noun.wording for noun in nouns if not noun.is_event] == ["犬", "外"]


def test_repeated_wording_points_at_the_nearest_earlier_mention():
    text, question = asked_at("犬が来た。犬は白い。肉を*食べて、犬は寝た。")
    assert [o.start for o in question.options if text[o.start : o.end] == "犬"] == [5]


def test_a_noun_that_the_dictionary_takes_for_a_verb_is_offered():
    assert "香り" in offered(*asked_at("甘い香りが最高です。部屋中に*広がります。"))


def test_an_earlier_sentence_is_offered_only_where_it_may_be_the_subject():
    assert "遅れた" in offered(*asked_at("電車が遅れた。とても残念な*ことだ。"))
    assert "遅れた" not in offered(*asked_at("電車が遅れた。駅で本を*読んだ。"))


def test_following_sentences_are_shown_even_past_the_cut_and_offer_nothing():
    document = analysed("本を読んだ。太郎が来た。花子も来た。猫が鳴いた。", sentences=2)
    [plain], [longer] = build_questions(document), build_questions(document, following=2)
    assert (plain.shown, longer.shown) == ((0, 6), (0, 18))
    assert longer.options == plain.options


def test_a_long_document_shows_as_much_as_fits_and_the_likeliest_phrases():
    people = ["社長", "医師", "学生", "店員", "記者", "作家", "教師", "選手"] * 3
    text = "".join(
        f"{who}が第{n}章と第{n}節の図を{n}枚の紙に写した。" for n, who in enumerate(people)
    )
    text, question = asked_at(text + "すぐに*帰った。")
    assert LONGEST_CONTEXT - 30 < text.index("すぐに") - question.shown.start <= LONGEST_CONTEXT
    assert len(offered(text, question)) <= MOST_PHRASES
    assert set(people[-4:]) <= set(offered(text, question))


def in_dialogue(*said):
    text, turns = write_turns(zip("AB" * len(said), said, strict=False))
    return text, build_questions(analyse([RawDocument("d", text, turns)])[0])


def test_short_turns_keep_their_antecedent_and_their_speakers():
    text, questions = in_dialogue("妹が来たよ", *["へえ", "うん"] * 5, "もう帰りましたか？")
    question = questions[-1]
    assert question.shown == (0, len(text))
    assert question.blank == text.index("もう")
    assert "妹" in offered(text, question)


def test_thanks_in_a_dialogue_get_no_question():
    _, questions = in_dialogue("宿を探します。", "ありがとうございます。")
    assert [question.wording for question in questions] == ["探します"]


def test_a_request_is_offered_only_as_what_was_understood():
    text, questions = in_dialogue("皿を洗ってくれる？", "分かりました。すぐ洗います。")
    understood, washes = questions[-2:]
    assert "洗ってくれる" in offered(text, understood)
    assert set(offered(text, washes)) <= {"皿"}


def test_a_title_gets_no_question_but_is_shown_and_offered():
    text = (
        "子猫を拾いました\n"
        + "長い道を歩いて、" * 25
        + "着いた。"
        + "坂を越えて、" * 25
        + "休んだ。よく鳴きます。"
    )
    questions = build_questions(analyse([RawDocument("d", text, title_end=8)])[0])
    assert min(question.predicate.start for question in questions) > 8
    assert questions[-1].shown.start == 0
    assert "子猫" in offered(text, questions[-1])


@pytest.mark.parametrize(
    "text",
    [
        "おはようございます。",
        "何にせよ、雨が降る。",
        "新聞によると、雨が降る。",
        "任意で客が入る。",
    ],
)
def test_a_set_phrase_is_not_asked_about(text):
    document = analysed(text)
    *others, last = document.phrases
    phrases = [omitting(p, ("ガ",) * p.is_verbal) for p in others or [last]]
    assert any(phrase.omitted for phrase in phrases)
    assert build_questions(document._replace(phrases=(*phrases, last)[: len(others) + 1])) == []


@pytest.mark.parametrize(
    "marked", ["彼は昨日、夏|*休みに", "荷物は、戻し|*入れた。", "外を、歩き|*回る。"]
)
def test_the_blank_splits_no_word_that_the_parse_divides(marked):
    [question] = build_questions(split_like_knp(marked.replace("、", "、|")))
    assert question.blank == marked.index("、") + 1


@pytest.mark.parametrize(
    ("marked", "options"),
    [
        ("彬子さまが内ぶたを開けた。すぐ*閉めた。", ["彬子さま", "内ぶた"]),
        ("兄が https://example.com/a を2021-05-06 09:30に見た(笑)すぐ*閉じた。", ["兄"]),
        ("⽗が約3,000円の⽶を買った。すぐ*食べた。", ["⽗", "約3,000円", "⽶"]),
        ("山田議長(75)と鈴木委員長（札幌）が来た。すぐ*帰った。", ["山田議長", "鈴木委員長"]),
        ("2024年4月1日(月)\n兄が来た[3]．すぐ*帰った．", ["兄"]),
        ("毎晩｜船頭《せんどう》が幅58㎝を測る。すぐ*帰った。", ["船頭", "幅58㎝"]),
        ("[4]は手法を示す。BERT[6]を使う。すぐ*試した。", ["手法", "BERT"]),
        ("兄が来た。\n3月7日（火）\nすぐ*帰った。", ["兄"]),
        ("外は雨…傘を買った。すぐ*差した。", ["外", "雨", "傘"]),
        ("台風14号が来たものの、すぐ*去った。", ["台風14号"]),
        ("何かご趣味は？ツルっと*食べた。", ["ご趣味"]),
        ("おもちゃを拾った。すぐ*洗った。", ["おもちゃ"]),
        ("いい店ですねぇ。基本的に毎週*行きます。", ["店"]),
    ],
)
def test_options_are_whole_names_and_no_marks(marked, options):
    assert [
        name for name in offered(*asked_at(marked)) if name not in ("毎週", "毎晩", "札幌")
    ] == options


def test_doubt_is_higher_where_the_subject_may_be_written():
    questions = build_questions(analysed("駅で本を買いました。駅前の店は、安くて助かる。"))
    assert questions[0].doubt < 0.05 < max(question.doubt for question in questions)


@given(messy_text, st.integers(0, 2), st.booleans())
def test_questions_on_any_text_are_sound(text, following, everywhere):
    document = analysed(text, cases=CASES)
    if everywhere:
        document = document._replace(phrases=[omitting(p, CASES) for p in document.phrases])
    assert_sound(document, build_questions(document, cases=CASES, following=following))


def test_questions_on_expert_trees_are_sound(kwdlc):
    for document in read_corpus(kwdlc, ["dev"]).dev:
        assert_sound(document, build_questions(document, cases=CASES))


def test_knp_output_gives_the_expected_questions(outside_data):
    path = outside_data / "knp-output" / "knp4.2_pas_001.knp"
    [document] = read_knp(path.read_text(encoding="utf-8").splitlines(), path.name)
    questions = build_questions(document)
    assert [q.wording for q in questions] == ["食べさせにくい", "作り方をして欲しい"]
    assert_sound(document, questions)


@pytest.mark.parametrize(
    "reply",
    [
        "そうですね。",
        "そうなんですか！",
        "ですよね！",
        "本当ですね。",
        "できれば。",
        "確かにそうです。",
        "かしこまりました。",
        "承知いたしました。",
        "よろしくお願いします。",
        "恐れ入ります。",
        "なので。",
    ],
)
def test_assent_or_a_formula_in_a_dialogue_gets_no_question(reply):
    [document] = analyse([RawDocument("d", *write_turns([("A", "行きました。"), ("B", reply)]))])
    assert [question.wording for question in build_questions(document)] == ["行きました"]


def test_the_subject_just_before_a_verb_of_existence_is_not_asked_for():
    questions = build_questions(analysed("行ってみたい時代とかありますか？"))
    assert [question.wording for question in questions] == ["行ってみたい"]


def test_the_blank_stays_out_of_a_clause_that_ends_in_a_stem():
    text, question = asked_at("レースを終え銅メダル獲得を*決めた。")
    assert text[: question.blank] == "レースを終え"


def test_a_request_for_something_is_no_formula():
    _, questions = in_dialogue("どちらにしますか？", "和室でお願いします。")
    assert questions[-1].wording == "お願いします"


def test_one_who_is_addressed_is_before_the_blank_and_no_phrase():
    text, questions = in_dialogue("靴を買いました。", "Aさん、また山に行くんですか？")
    assert questions[-1].blank == text.index("また")
    assert "Aさん" not in offered(text, questions[-1])


def test_an_utterance_is_not_offered_to_a_predicate_that_does_not_reply():
    text, questions = in_dialogue("お部屋はいかがでしょうか？", "シングルでいいです。")
    assert set(offered(text, questions[-1])) <= {"お部屋", "シングル"}


def test_a_likely_part_of_a_compound_is_offered_beside_it():
    text, question = asked_at("ユーザー登録は無料です。毎日好きな動画を*見られます。")
    assert offered(text, question)[:2] == ["ユーザー", "ユーザー登録"]
