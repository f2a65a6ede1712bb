"""What workers and reviewers see of a question: passages, conversations and titles."""

import re
from html import unescape

import pytest
from django.utils import translation

from annotation.models import Document, Question
from annotation.services.campaigns import set_state
from annotation.web.cards import card_of
from tests.site import builders
from tests.site.web.test_workers import begin

GAP = "（＿＿）が"


def question_in(text, predicate, shown_from=0, title_end=0, **fields):
    turns = [[t[1], *t.span(2)] for t in re.finditer(r"^(.+?)：(.*)", text, re.MULTILINE)]
    start = text.index(predicate)
    defaults = {"blank": start, "phrases": [], "case": "ガ", "wording": predicate}
    return Question(
        document=Document(turns=turns, title_end=title_end),
        start=start,
        end=start + len(predicate),
        excerpt=text[shown_from:],
        excerpt_start=shown_from,
        **defaults | fields,
    )


def text_of(html):
    return unescape(re.sub(r"<[^>]+>", "", html))


def people(question):
    with translation.override("en"):
        return [choice.label for choice in card_of(question).choices[:2]]


@pytest.mark.parametrize(
    ("text", "shown_from", "speaker", "listener"),
    [
        ("A：来た？\nB：行ったよ。", 0, "B", "A"),
        ("A：来た？\nB：うん。行ったよ。", 11, "B", "A"),
        ("A：来た？\nC：ねえ\nB：行ったよ。", 0, "B", "A／C"),
        ("A：来た？\nC：ねえ\nB：行ったよ。", 11, "B", "C"),
    ],
)
def test_author_and_reader_are_this_turns_speaker_and_listener(text, shown_from, speaker, listener):
    question = question_in(text, "行った", shown_from)
    assert people(question) == [f"{speaker} (the speaker)", f"{listener} (the listener)"]


@pytest.mark.parametrize("text", ["題\n\n駅へ行った。", "題\r\n<b>：ね\r\nB&：行った。\n<b>：そう"])
def test_a_passage_holds_exactly_its_excerpt_wherever_that_begins(text):
    for shown_from in range(text.index("行った") + 1):
        question = question_in(text, "行った", shown_from, title_end=1)
        passage = card_of(question).passage
        assert text_of(passage) == text[shown_from:].replace("行った", f"{GAP}行った")
        assert ('class="title">題' in passage) == (shown_from == 0)
        assert "<b>" not in passage


def test_a_line_of_a_script_keeps_its_closing_bracket():
    question = question_in("姉「来た？」\n弟「行ったよ」", "行った")
    question.document.turns = [["姉", 2, 5], ["弟", 9, 13]]
    lines = card_of(question).passage.split('<span class="turn own">')
    assert list(map(text_of, lines)) == ["姉「来た？」\n", f"弟「{GAP}行ったよ」"]


def test_a_made_check_shows_nothing_of_its_subject():
    question = question_in("兄が来た。兄は駅へ行った。", "行った", blank=5, hidden_end=7)
    assert text_of(card_of(question).passage) == f"兄が来た。{GAP}駅へ行った。"


def test_a_dialogue_campaign_shows_conversations_and_exports_what_was_seen(manager):
    campaign = builders.draft_campaign(manager, quality_control=True)
    builders.imported(campaign, builders.DIALOGUE, "chat.txt")
    set_state(campaign=campaign, user=manager, state="open")
    browser, practice = begin(campaign)
    for page in (browser.get(f"/w/{campaign.link}/"), practice):
        assert page.text.count('class="turn own"') == page.text.count('class="passage"') == 4
        assert "Bさん（話し手）" in page.text
        assert "（著者）" not in page.text

    page = browser.get(f"/w/set/{builders.start_practised(campaign).token}/")
    seen = re.findall(
        r'<legend>(.*?)</legend>.*?<p class="passage"[^>]*>(.*?)</p>', page.text, re.S
    )
    records = builders.exported(campaign)
    assert records
    for record in records:
        text, blank, shown = record["text"], record["blank"], record["shown"]
        passage = text[shown["start"] : blank] + GAP + text[blank : shown["end"]]
        assert any(text_of(h) == passage and f"「{record['wording']}」" in p for p, h in seen)
