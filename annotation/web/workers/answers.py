"""Reading a set's form. Fields are named by position, which tells nothing about a question."""

from typing import NamedTuple

from django.http import QueryDict
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotation.models import Question
from annotation.services.voting.answers import Answer
from annotation.web.cards import card_of
from annotation.web.workers.fieldset import OTHER_TEXT_LENGTH, fieldset
from nlp.questions.records import UNSPECIFIED_TYPES, Kind

LONGEST_MILLISECONDS = 24 * 3600 * 1000


class Field(NamedTuple):
    """One question of the form, with what the worker has entered so far."""

    name: str
    question: Question
    answer: Answer = Answer(())
    error: str = ""

    @property
    def html(self) -> SafeString:
        return fieldset(self.name, card_of(self.question), self.answer, self.error)


def read_form(questions: list[Question], data: QueryDict | None = None) -> list[Field]:
    fields = [Field(f"q{position}", question) for position, question in enumerate(questions, 1)]
    return fields if data is None else [_filled(field, data) for field in fields]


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

    error = ""
    if any(value not in offered for value in sent):
        error = _("That is not one of this question's options. Please choose again.")
    elif not ticks:
        error = _("Please choose at least one option.")
    elif len(other_text) > OTHER_TEXT_LENGTH:
        error = _("Please keep your text within %(limit)s characters.")
        error %= {"limit": OTHER_TEXT_LENGTH}
    answer = Answer(tuple(sorted(ticks)), unspecified_type, other_text, milliseconds)
    return field._replace(answer=answer, error=error)


def _milliseconds(value: str) -> int | None:
    """A timing is never a reason to refuse an answer."""
    try:
        milliseconds = int(value)
    except ValueError:
        return None
    return milliseconds if 0 <= milliseconds <= LONGEST_MILLISECONDS else None
