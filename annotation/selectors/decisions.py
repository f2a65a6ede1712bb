"""Where each question stands at the campaign's present threshold."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from django.db import models
from django.db.models import Case, Count, F, QuerySet, Value, When
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Question, Vote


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


class Bar(NamedTuple):
    level: float
    labels: int


def status_at(campaign: Campaign, level: float) -> Case:
    rules = [
        When(support__lt=level, then=Value(Status.UNDECIDED)),
        When(winner=Question.Winner.LABEL, then=Value(Status.ACCEPTED)),
        When(winner=Question.Winner.NONE, then=Value(Status.NONE)),
        When(winner=Question.Winner.OTHER, then=Value(Status.OTHER)),
    ]
    if campaign.state != Campaign.State.CLOSED:
        rules.insert(0, When(counted__lt=F("quota"), then=Value(Status.COLLECTING)))
    return Case(*rules, default=Value(Status.UNDECIDED))


def with_status(campaign: Campaign, questions: QuerySet[Question]) -> QuerySet[Decided]:
    """Those that are asked, in order, each with its `status`."""
    status = status_at(campaign, campaign.level)
    return questions.filter(asked=True).annotate(status=status).order_by("id")


def decided_questions(campaign: Campaign) -> QuerySet[Decided]:
    return with_status(campaign, campaign.questions.all())


def accepted_options(question: Decided, level: float) -> list[int]:
    """Its labels, strongest first."""
    if question.status != Status.ACCEPTED:
        return []
    return [option for option, strength in question.strengths if strength >= level]


def status_counts(campaign: Campaign) -> dict[Status, int]:
    rows = decided_questions(campaign).order_by().values_list("status").annotate(Count("id"))
    counts = dict(rows)
    return {status: counts.get(status, 0) for status in Status}


def labels_by_level(campaign: Campaign) -> list[Bar]:
    questions = campaign.questions.alias(at_any_level=status_at(campaign, 0))
    labelled = questions.filter(asked=True, at_any_level=Status.ACCEPTED)
    supports = list(labelled.values_list("support").annotate(Count("id")))
    return [
        Bar(level, sum(count for support, count in supports if support >= level))
        for level in range(1, campaign.quota + 1)
    ]


def typed_answers(questions: Sequence[Question]) -> dict[int, list[str]]:
    """What the workers who chose その他 wrote, by question."""
    votes = Vote.objects.filter(question__in=questions, standing=Vote.Standing.COUNTED)
    typed = defaultdict(list)
    for question_id, text in votes.exclude(other_text="").values_list("question_id", "other_text"):
        typed[question_id].append(text)
    return typed
