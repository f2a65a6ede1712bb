"""The form in which questions are answered: each question's HTML, and reading what was sent.

Fields are named by position, which tells nothing about a question.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotation.models import Question
from annotation.selectors.posed import Posed
from annotation.services.voting.answers import NO_SUCH_OPTION, OTHER_TEXT_LENGTH, Answer, fault_in
from annotation.web.cards import Card, card_of
from nlp.questions.records import UNSPECIFIED_TYPES, Kind

LONGEST_MILLISECONDS = 24 * 3600 * 1000
TYPE_LABELS = _("a person"), _("a thing"), _("a situation")
UNANSWERED = Answer(())
_NAME = SafeString("<name>")  # text from users is escaped, so it can never read like this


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
            html = _empty_fieldset(card, get_language())
        else:
            html = _fieldset(card, self.answer, self.error)
        return SafeString(html.replace(_NAME, self.name))


def read_form(questions: Sequence[Question | Posed], data: QueryDict | None = None) -> list[Field]:
    """A field for each question: empty, or with the answer in `data` and what is wrong with it."""
    fields = [Field(f"q{position}", question) for position, question in enumerate(questions, 1)]
    return fields if data is None else [_filled(field, data) for field in fields]


@lru_cache(maxsize=1024)
def _empty_fieldset(card: Card, _language: str) -> str:
    """Render an unanswered question once, for all the workers who get it."""
    return _fieldset(card, UNANSWERED, "")


def _fieldset(card: Card, answer: Answer, error: str) -> str:
    """Render a question, with `_NAME` where its field's name goes."""
    context = {
        "name": _NAME,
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
