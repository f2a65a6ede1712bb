"""The form in which questions are answered: each question's HTML, and reading what was sent.

Fields are named by position, which tells nothing about a question.
"""

from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotation.models import Question
from annotation.selectors.posed import Posed
from annotation.services.voting.answers import NO_SUCH_OPTION, OTHER_TEXT_LENGTH, Answer, fault_in
from annotation.web.cards import Card, Choice, card_of
from nlp.questions.records import UNSPECIFIED_TYPES, Kind

LONGEST_MILLISECONDS = 24 * 3600 * 1000
TYPE_LABELS = _("a person"), _("a thing"), _("a situation")
UNANSWERED = Answer(())


class Field(NamedTuple):
    """One question of the form, with what has been entered so far."""

    name: str
    question: Question | Posed
    answer: Answer = UNANSWERED
    error: str = ""

    @property
    def html(self) -> SafeString:
        card = card_of(self.question)
        if self.answer == UNANSWERED and not self.error:
            return _empty_fieldset(self.name, card, get_language())
        return _fieldset(self.name, card, self.answer, self.error)


def read_form(questions: Sequence[Question | Posed], data: QueryDict | None = None) -> list[Field]:
    """A field for each question: empty, or with the answer in `data` and what is wrong with it."""
    fields = [Field(f"q{position}", question) for position, question in enumerate(questions, 1)]
    return fields if data is None else [_filled(field, data) for field in fields]


@lru_cache(maxsize=1024)
def _empty_fieldset(name: str, card: Card, language: str) -> SafeString:
    """An unanswered question, from the outline that it shares with others."""
    outline = _outline(tuple((c.kind, bool(c.person)) for c in card.choices), language)
    html = outline.format(
        name=name,
        passage=card.passage,
        prompt=escape(card.prompt),
        labels=[escape(choice.label) for choice in card.choices],
        people=[escape(choice.person) for choice in card.choices],
    )
    return SafeString(html)


@lru_cache(maxsize=256)
def _outline(options: tuple[tuple[Kind, bool], ...], _language: str) -> str:
    """The template, rendered with `format` fields in place of a question's own texts.

    Each option is its kind, and whether it names a person. Rendering every question would take a
    twentieth of an answer's CPU.
    """
    choices = tuple(
        Choice(n, kind, f"{{labels[{n}]}}", f"{{people[{n}]}}" if names_person else "")
        for n, (kind, names_person) in enumerate(options)
    )
    return _fieldset("{name}", Card(SafeString("{passage}"), "{prompt}", choices), UNANSWERED, "")


def _fieldset(name: str, card: Card, answer: Answer, error: str) -> SafeString:
    context = {
        "name": name,
        "card": card,
        "answer": answer,
        "error": error,
        "types": zip(UNSPECIFIED_TYPES, TYPE_LABELS, strict=True),
        "other_length": OTHER_TEXT_LENGTH,
    }
    return render_to_string("workers/question.html", context)


def _filled(field: Field, data: QueryDict) -> Field:
    kinds = field.question.kinds
    offered = {str(number): number for number in range(len(kinds))}
    sent = data.getlist(field.name)
    ticks = {offered[value] for value in sent if value in offered}
    other_text = data.get(f"{field.name}-other", "").replace("\0", "").strip()
    if other_text:
        ticks.add(kinds.index(Kind.OTHER))
    unspecified_type = data.get(f"{field.name}-type", "")
    if unspecified_type not in UNSPECIFIED_TYPES or kinds.index(Kind.UNSPECIFIED) not in ticks:
        unspecified_type = ""
    milliseconds = _milliseconds(data.get(f"{field.name}-ms", ""))

    answer = Answer(tuple(sorted(ticks)), unspecified_type, other_text, milliseconds)
    error = fault_in(answer, kinds) if offered.keys() >= set(sent) else str(NO_SUCH_OPTION)
    return field._replace(answer=answer, error=error)


def _milliseconds(value: str) -> int | None:
    """The time that the browser measured, or None: a bad one is no reason to refuse an answer."""
    try:
        milliseconds = int(value)
    except ValueError:
        return None
    return milliseconds if 0 <= milliseconds <= LONGEST_MILLISECONDS else None
