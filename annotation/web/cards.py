"""A question as people see it: the marked passage, the prompt, and the options' labels."""

from functools import cache
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotation.models import Question
from annotation.web.passages import passage_of, shown_turns, speaker_of
from nlp.document import Turn
from nlp.questions.records import Kind, Option

# The predicate is quoted as it is written, so these must read well around any form of it.
PROMPTS = {
    "ガ": _("What is the subject (が) of 「%(predicate)s」?"),
    "ヲ": _("What is the object (を) of 「%(predicate)s」?"),
    "ニ": _("What is the recipient or place (に) of 「%(predicate)s」?"),
}
FIXED_LABELS = {
    Kind.AUTHOR: _("I (the author)"),
    Kind.READER: _("You (the reader)"),
    Kind.UNSPECIFIED: _("Someone or something unspecified"),
    Kind.NONE: _("Nothing fits the blank"),
    Kind.OTHER: _("Other"),
}
DIALOGUE_LABELS = {
    Kind.AUTHOR: _("%(name)s (the speaker)"),
    Kind.READER: _("%(name)s (the listener)"),
}
MOST_LISTENERS = 3  # that one label names


class Choice(NamedTuple):
    number: int
    kind: Kind
    label: str
    person: str = ""  # in a dialogue, the name that 著者 or 読者 stands for


class Card(NamedTuple):
    passage: SafeString
    prompt: str
    choices: tuple[Choice, ...]


def card_of(question: Question) -> Card:
    """It reads the turns and the title of the question's document, but not its text."""
    people = _people(question)
    choices = (
        Choice(number, option.kind, _label(question, option, people), people.get(option.kind, ""))
        for number, option in enumerate(question.options)
    )
    prompt = PROMPTS[question.case] % {"predicate": question.wording}
    return Card(passage_of(question), prompt, tuple(choices))


def label_of(question: Question, option: Option) -> str:
    return _label(question, option, _people(question))


def _label(question: Question, option: Option, people: dict[Kind, str]) -> str:
    if option.kind == Kind.PHRASE:
        return question.text_at(option.start, option.end)
    if option.kind in people:
        return DIALOGUE_LABELS[option.kind] % {"name": people[option.kind]}
    return _fixed_label(option.kind, get_language())


@cache
def _fixed_label(kind: Kind, _language: str) -> str:
    return str(FIXED_LABELS[kind])


def _people(question: Question) -> dict[Kind, str]:
    """In a dialogue, who says the predicate and to whom.

    The listeners are the others who speak in the passage, or else the nearest other speaker.
    """
    speaker = speaker_of(question)
    if speaker is None:
        return {}

    def others_by_distance(turns: list[Turn]) -> list[str]:
        nearest_first = sorted(turns, key=lambda turn: abs(turn.start - question.start))
        return list(dict.fromkeys(t.speaker for t in nearest_first if t.speaker != speaker))

    listeners = others_by_distance(shown_turns(question))[:MOST_LISTENERS]
    if not listeners:
        listeners = others_by_distance([Turn(*turn) for turn in question.document.turns])[:1]
    if not listeners:
        return {Kind.AUTHOR: speaker}
    return {Kind.AUTHOR: speaker, Kind.READER: "／".join(sorted(listeners))}
