"""A question as people see it: the marked text, the prompt, and the options' labels."""

from functools import cache
from html import escape
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotation.models import Question
from nlp.questions.records import FIXED_OPTIONS, Kind, Option

PARTICLES = {"ガ": "が", "ヲ": "を", "ニ": "に"}
PROMPTS = {
    "ガ": _("Who or what is the subject of 「%(predicate)s」?"),
    "ヲ": _("Who or what is the object of 「%(predicate)s」?"),
    "ニ": _("To whom, to what or where does 「%(predicate)s」 go?"),
}
FIXED_LABELS = {
    Kind.AUTHOR: _("I (the author)"),
    Kind.READER: _("You (the reader)"),
    Kind.UNSPECIFIED: _("Someone or something unspecified"),
    Kind.NONE: _("Nothing fits the blank"),
    Kind.OTHER: _("Other"),
}


class Choice(NamedTuple):
    number: int
    kind: Kind
    label: str


class Card(NamedTuple):
    passage: SafeString
    prompt: str
    choices: list[Choice]


def card_of(question: Question) -> Card:
    phrases = [
        Choice(number, Kind.PHRASE, question.text_at(start, end))
        for number, (start, end, _phrase) in enumerate(question.phrases)
    ]
    return Card(
        passage=_passage(question),
        prompt=PROMPTS[question.case] % {"predicate": question.wording},
        choices=[*phrases, *_fixed_choices(len(phrases), get_language())],
    )


def label_of(question: Question, option: Option) -> str:
    if option.kind == Kind.PHRASE:
        return question.text_at(option.start, option.end)
    return str(FIXED_LABELS[option.kind])


@cache
def _fixed_choices(first: int, language: str) -> list[Choice]:
    return [
        Choice(number, option.kind, str(FIXED_LABELS[option.kind]))
        for number, option in enumerate(FIXED_OPTIONS, first)
    ]


def _passage(question: Question) -> SafeString:
    edges = {question.excerpt_start, question.excerpt_start + len(question.excerpt)}
    edges |= {question.blank, question.start, question.end}
    option_at: dict[int, int] = {}
    for number, (start, end, _phrase) in enumerate(question.phrases):
        edges |= {start, end}
        option_at |= dict.fromkeys(range(start, end), number)
    html = ""
    for start, end in pairwise(sorted(edges)):
        text = escape(question.text_at(start, end))
        if start == question.blank:
            particle = PARTICLES[question.case]
            html += f'<span class="gap">（<span class="blank">＿＿</span>）{particle}</span>'
        if question.start <= start < question.end:
            html += f'<strong class="predicate">{text}</strong>'
        elif start in option_at:
            html += f'<span class="phrase" data-option="{option_at[start]}">{text}</span>'
        else:
            html += text
    return SafeString(f'<p class="passage" lang="ja">{html}</p>')
