"""A question as people see it: the text in pieces, the prompt, and the options' labels."""

from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from annotation.models import Question
from nlp.questions.records import Kind, Option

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


class Piece(NamedTuple):
    text: str
    option: int | None
    in_predicate: bool
    after_blank: bool


class Choice(NamedTuple):
    number: int
    kind: Kind
    label: str


class Card(NamedTuple):
    pieces: list[Piece]
    particle: str
    prompt: str
    choices: list[Choice]


def card_of(question: Question) -> Card:
    return Card(
        pieces=_pieces(question),
        particle=PARTICLES[question.case],
        prompt=PROMPTS[question.case] % {"predicate": question.wording},
        choices=[
            Choice(number, option.kind, label_of(question, option))
            for number, option in enumerate(question.options)
        ],
    )


def label_of(question: Question, option: Option) -> str:
    if option.kind == Kind.PHRASE:
        return question.text_at(option.start, option.end)
    return str(FIXED_LABELS[option.kind])


def _pieces(question: Question) -> list[Piece]:
    edges = {question.excerpt_start, question.excerpt_start + len(question.excerpt)}
    edges |= {question.blank, question.start, question.end}
    option_at: dict[int, int] = {}
    for number, (start, end, _phrase) in enumerate(question.phrases):
        edges |= {start, end}
        option_at |= dict.fromkeys(range(start, end), number)
    return [
        Piece(
            text=question.text_at(start, end),
            option=option_at.get(start),
            in_predicate=question.start <= start < question.end,
            after_blank=start == question.blank,
        )
        for start, end in pairwise(sorted(edges))
    ]
