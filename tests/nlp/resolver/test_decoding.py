"""From a network's probabilities to arguments, and to the filled text."""

import pytest

from nlp.document import RawDocument
from nlp.resolver.candidates import FIRST_PHRASE, OUTSIDE, find_candidates
from nlp.resolver.decoding import decode
from nlp.resolver.drawing import fill, name_of
from nlp.resolver.records import to_records


def decoded(text, *slots, guess=False):
    """The records for slots given as (predicate, case, {a candidate's words: probability})."""
    (document,) = find_candidates([RawDocument("d", text)])
    starts = [phrase.start for phrase in document.document.phrases]

    def phrase(words):
        return starts.index(text.index(words))

    def number(words):
        return OUTSIDE.index(words) if words in OUTSIDE else FIRST_PHRASE + phrase(words)

    beliefs = {
        (phrase(predicate), case): dict.fromkeys(range(FIRST_PHRASE), 0.0)
        | {number(words): probability for words, probability in belief.items()}
        for predicate, case, belief in slots
    }
    return to_records(document.document.raw, decode(document, beliefs, guess=guess))


@pytest.mark.parametrize(
    ("subject", "addressee", "expected"),
    [
        ({"母": 0.6, "著者": 0.4}, {"母": 0.9, "": 0.1}, [("ガ", "著者"), ("ニ", "母")]),
        ({"母": 0.9, "著者": 0.1}, {"母": 0.8, "読者": 0.2}, [("ガ", "母")]),
        ({"不特定:人": 1.0}, {"不特定:人": 1.0}, [("ガ", "不特定:人"), ("ニ", "不特定:人")]),
    ],
)
def test_the_surer_case_takes_what_two_cases_want(subject, addressee, expected):
    slots = ("電話", "ガ", subject), ("電話", "ニ", addressee)
    records = decoded("母が心配だ。明日電話する。", *slots)
    assert [(record["case"], name_of(record["argument"])) for record in records] == expected


def test_a_second_choice_yields_to_a_surer_first_choice():
    beliefs = {"ガ": {"母": 0.9}, "ヲ": {"母": 0.6, "弟": 0.4}, "ニ": {"弟": 0.55}}
    records = decoded("母と弟が来た。明日紹介する。", *(("紹介", *own) for own in beliefs.items()))
    assert [(r["case"], r["argument"]["text"]) for r in records] == [("ガ", "母"), ("ニ", "弟")]


def test_two_mentions_of_one_word_can_fill_two_cases():
    records = decoded(
        "噂が噂を呼ぶ。", ("呼ぶ", "ガ", {"噂が": 0.9}), ("呼ぶ", "ヲ", {"噂を": 0.9})
    )
    assert [record["argument"]["start"] for record in records] == [0, 2]


@pytest.mark.parametrize(
    ("addressee", "cases"),
    [({"母": 0.8, "": 0.2}, "ガ"), ({"母": 0.8, "読者": 0.2}, "ガニ"), ({"読者": 0.1}, "ガニ")],
)
def test_a_guess_is_never_one_that_the_model_rules_out(addressee, cases):
    slots = ("電話", "ガ", {"母": 0.9}), ("電話", "ニ", addressee)
    records = decoded("母が心配だ。明日電話する。", *slots, guess=True)
    assert "".join(record["case"] for record in records) == cases


@pytest.mark.parametrize(
    ("text", "slots", "expected"),
    [
        (
            "妹は本を買い、家で読んだ。",
            [("買い", "ガ", {"妹": 1.0}), ("読んだ", "ガ", {"妹": 1.0})],
            "妹は本を買い、家で読んだ。",
        ),
        (
            "すぐ使った。",
            [("使った", "ガ", {"不特定:人": 1.0}), ("使った", "ヲ", {"不特定:物": 1.0})],
            "（不特定:人が）すぐ使った。",
        ),
        (
            "山に登った。楽しかった。",
            [("登った", "ニ", {"山": 1.0}), ("楽し", "ガ", {"登った": 1.0})],
            "山に登った。（「登った」が）楽しかった。",
        ),
    ],
)
def test_the_filled_text_gains_only_what_tells_a_reader_something(text, slots, expected):
    records = decoded(text, *slots)
    assert len(records) == len(slots)
    assert fill(text, records) == expected
