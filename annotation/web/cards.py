"""A question as people see it: the marked passage, the prompt, and the options' labels."""

from functools import lru_cache
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotation.models import Question
from annotation.selectors.posed import Posed, pose
from annotation.web.passages import passage_of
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


class Choice(NamedTuple):
    number: int
    kind: Kind
    label: str
    person: str  # in a dialogue, the name that 著者 or 読者 stands for


class Card(NamedTuple):
    passage: SafeString
    prompt: str
    choices: tuple[Choice, ...]


def card_of(question: Question | Posed) -> Card:
    """For many rows of `Question`, call `selectors.sets.load_layouts` first."""
    return _card(question if isinstance(question, Posed) else pose(question), get_language())


def label_of(question: Question, option: Option) -> str:
    """The option's label. It may be a phrase that a reviewer marked."""
    return _label(pose(question), option)


@lru_cache(maxsize=1024)
def _card(question: Posed, _language: str) -> Card:
    choices = (
        Choice(number, option.kind, _label(question, option), _person(question, option.kind))
        for number, option in enumerate(question.options)
    )
    prompt = PROMPTS[question.case] % {"predicate": question.wording}
    return Card(passage_of(question), prompt, tuple(choices))


def _label(question: Posed, option: Option) -> str:
    if option.kind == Kind.PHRASE:
        return question.text_at(option.start, option.end)
    if name := _person(question, option.kind):
        return DIALOGUE_LABELS[option.kind] % {"name": name}
    return str(FIXED_LABELS[option.kind])


def _person(question: Posed, kind: Kind) -> str:
    return {Kind.AUTHOR: question.speaker, Kind.READER: "／".join(question.listeners)}.get(kind, "")
