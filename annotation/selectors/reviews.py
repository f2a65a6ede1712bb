"""What reviewing needs to know: the queues, who may change a review, and where words stand."""

import re
from collections.abc import Callable
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Question, Review, Role
from annotation.selectors.accounts import role_in
from annotation.selectors.decisions import Decided, awaiting_review, decided_questions
from annotation.selectors.suggestions import disputed
from nlp.questions.records import Span


class Queue(NamedTuple):
    title: object
    questions: Callable[[Campaign], QuerySet[Decided]]
    when_empty: object


def reviewed(campaign: Campaign) -> QuerySet[Decided]:
    return decided_questions(campaign).exclude(review=None)


FIRST_QUEUE = "unsettled"
QUEUES = {
    FIRST_QUEUE: Queue(
        _("Unsettled"),
        awaiting_review,
        _(
            "Nothing waits for review. Questions come here when the votes leave them undecided, "
            "or “Other” wins."
        ),
    ),
    "disputed": Queue(
        _("Disputed"),
        disputed,
        _("Questions come here when a confident model's suggestion and the crowd's answer differ."),
    ),
    "reviewed": Queue(_("Reviewed"), reviewed, _("No question has been reviewed yet.")),
}


def may_change(campaign: Campaign, review: Review, user: User) -> bool:
    """Whether the user may replace or undo the review. A manager's is for managers only."""
    by_a_manager = role_in(campaign, review.reviewer) == Role.MANAGER
    return not by_a_manager or role_in(campaign, user) == Role.MANAGER


def mentions_of(question: Question, words: str) -> list[Span]:
    """Every place where the words stand in the question's text, outside its predicate."""
    if not words.strip():
        return []
    found = re.finditer(f"(?={re.escape(words)})", question.excerpt)  # overlapping ones too
    starts = [question.excerpt_start + match.start() for match in found]
    spans = [Span(start, start + len(words)) for start in starts]
    return [span for span in spans if span.end <= question.start or span.start >= question.end]
