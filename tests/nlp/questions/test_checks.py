import pytest

from nlp.analysis.builtin import analyse
from nlp.document import RawDocument
from nlp.questions.checks import make_checks
from nlp.questions.participants import is_participant


def checks_in(text, case="ガ"):
    """For each check: what it hides, its answer, and all the phrases that it offers."""
    (document,) = analyse([RawDocument("d", text)], cases=[case])
    found = []
    for question, hidden_end, answer in make_checks(document, case):
        offered = [text[option.start : option.end] for option in question.options]
        assert all(o.end <= question.blank or o.start >= hidden_end for o in question.options)
        assert offered.count(offered[answer]) == 1
        found.append((text[question.blank : hidden_end], offered[answer]))
    return found


@pytest.mark.parametrize(
    ("text", "case", "check"),
    [
        ("犬が庭で吠えた。その犬は公園へ走った。", "ガ", ("その犬は", "犬")),
        ("母がケーキを焼いた。弟がケーキを食べた。", "ヲ", ("ケーキを", "ケーキ")),
        ("財務省は、昨日の会見で、新しい紙幣を発表した。", "ガ", ("", "財務省")),
    ],
)
def test_a_written_argument_becomes_a_check(text, case, check):
    assert checks_in(text, case) == [check]


@pytest.mark.parametrize(
    "text",
    [
        "犬が庭で吠えた。猫が逃げた。",
        "犬が庭で吠えた。隣の家の犬が逃げた。",
        "私は掃除機を買った。私は毎日使っている。",
        "扇風機が壊れたので買い替えました。扇風機は近所の店で受け取りました。",
        "田中さんは大阪で生まれた。彼は物理を学んだ。田中さんは会社に入った。",
        "",
    ],
    ids=["no earlier mention", "another dog", "the author", "an object", "a pronoun", "empty"],
)
def test_a_doubtful_answer_makes_no_check(text):
    assert checks_in(text) == []


def test_words_for_the_author_and_the_reader_are_known():
    assert all(map(is_participant, ["私", "僕たち", "弊社", "お客様", "皆さん", "Aさん"]))
    assert not any(map(is_participant, ["私服", "会社", "田中さん", "客"]))
