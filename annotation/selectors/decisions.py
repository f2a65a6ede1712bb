"""Where each question stands at the campaign's present threshold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from django.db import models
from django.db.models import Case, Count, F, Q, QuerySet, Value, When
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Question, Review, Vote
from annotation.models.questions import REVIEWED_AS_NONE
from annotation.selectors.questions import BELONGS, questions_of
from nlp.questions.records import Option

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations

    class _HasStatus(TypedDict):
        status: str

    Decided = WithAnnotations[Question, _HasStatus]
else:
    Decided = Question


class Status(models.TextChoices):
    ACCEPTED = "accepted", _("Accepted")
    COLLECTING = "collecting", _("Collecting votes")
    UNDECIDED = "undecided", _("Undecided")
    OTHER = "other", _("“Other” won")
    NONE = "none", _("No such argument")


class Label(NamedTuple):
    """A question's answer as it is exported."""

    options: tuple[Option, ...]  # the question's, and then any span that a reviewer marked
    accepted: list[int]  # strongest first
    unspecified_type: str
    source: str


class Bar(NamedTuple):
    """How many labels there would be at one level."""

    level: float
    labels: int


def crowd_status_at(campaign: Campaign, level: float) -> Case:
    """An SQL expression for the status that the votes alone give a question at this level."""
    rules = [
        When(support__lt=level, then=Value(Status.UNDECIDED)),
        When(winner=Question.Winner.LABEL, then=Value(Status.ACCEPTED)),
        When(winner=Question.Winner.NONE, then=Value(Status.NONE)),
        When(winner=Question.Winner.OTHER, then=Value(Status.OTHER)),
    ]
    if campaign.state != Campaign.State.CLOSED:
        rules.insert(0, When(counted__lt=F("quota"), then=Value(Status.COLLECTING)))
    if campaign.settled_to is not None:  # what is stored may still follow the old rule
        rules.insert(0, When(id__gt=campaign.settled_to, then=Value(Status.COLLECTING)))
    return Case(*rules, default=Value(Status.UNDECIDED))


def with_status(campaign: Campaign, questions: QuerySet[Question]) -> QuerySet[Decided]:
    """Those of the questions that belong, in order, each with its `status`.

    A review outranks the votes.
    """
    status = Case(
        When(review=None, then=crowd_status_at(campaign, campaign.level)),
        When(REVIEWED_AS_NONE, then=Value(Status.NONE)),
        default=Value(Status.ACCEPTED),
    )
    asked = questions.filter(BELONGS).select_related("review")
    return asked.annotate(status=status).order_by("id")


def decided_questions(campaign: Campaign) -> QuerySet[Decided]:
    return with_status(campaign, campaign.questions.all())


def awaiting_review(campaign: Campaign) -> QuerySet[Decided]:
    """The questions that have votes, but no answer from them."""
    unsettled = Q(status=Status.UNDECIDED) | Q(status=Status.OTHER)
    return decided_questions(campaign).filter(unsettled, counted__gt=0)


def label_for(campaign: Campaign, question: Decided) -> Label:
    if review := getattr(question, "review", None):
        unspecified_type = review.unspecified_type or question.unspecified_type
        return Label(review.options, review.accepted, unspecified_type, "reviewer")
    accepted = [
        option
        for option, strength in question.strengths
        if strength >= campaign.level and question.status == Status.ACCEPTED
    ]
    return Label(question.options, accepted, question.unspecified_type, campaign.source)


def status_counts(campaign: Campaign) -> dict[Status, int]:
    rows = decided_questions(campaign).order_by().values_list("status").annotate(Count("id"))
    counts = dict(rows)
    return {status: counts.get(status, 0) for status in Status}


def levels(campaign: Campaign) -> list[float]:
    """The thresholds, or confidence levels, that a manager can choose from."""
    if campaign.rule == Campaign.Rule.THRESHOLD:
        return list(range(1, campaign.quota + 1))
    return sorted({tenths / 10 for tenths in range(1, 10)} | {campaign.confidence})


def crowd_labelled(campaign: Campaign) -> QuerySet[Question]:
    """The questions that the votes give a label at some level."""
    questions = questions_of(campaign).alias(at_any_level=crowd_status_at(campaign, 0))
    return questions.filter(at_any_level=Status.ACCEPTED)


def labels_by_level(campaign: Campaign) -> list[Bar]:
    reviews = Review.objects.filter(question__in=questions_of(campaign))
    reviewed = reviews.exclude(ticks=[], marked__isnull=True).count()
    labelled = crowd_labelled(campaign).filter(review=None)
    counts = labelled.aggregate(**count_at_levels(campaign))
    return [
        Bar(level, reviewed + n) for level, n in zip(levels(campaign), counts.values(), strict=True)
    ]


def count_at_levels(campaign: Campaign) -> dict[str, Count]:
    """An aggregate for each level, in order, that counts the questions which reach it."""
    return {
        f"level_{number}": Count("id", filter=Q(support__gte=level))
        for number, level in enumerate(levels(campaign))
    }


def typed_answers(questions: Sequence[Question]) -> dict[int, list[str]]:
    """What the workers who chose その他 wrote, by question."""
    votes = Vote.objects.filter(question__in=questions, standing=Vote.Standing.COUNTED)
    typed = defaultdict(list)
    for question_id, text in votes.exclude(other_text="").values_list("question_id", "other_text"):
        typed[question_id].append(text)
    return typed
