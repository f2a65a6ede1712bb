"""What each row of a result file is owed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Case, Count, F, Q, QuerySet, Sum, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from annotation.models import Claim, ResultFile, Worker
from annotation.models.votes import pseudonym
from nlp.formats.tables.csv_export import csv_chunks


class Status(models.TextChoices):
    VALID = "valid", _("Valid")
    UNKNOWN = "unknown", _("Unknown code")
    CLAIMED_TWICE = "claimed_twice", _("Claimed twice")
    STOPPED = "stopped", _("From a stopped worker")


class Payout(NamedTuple):
    line: int
    task: str
    marketplace_id: str
    code: str
    status: Status
    amount_due: int
    worker: str
    answers: int | None
    in_earlier_file: bool


def judged_claims(file: ResultFile) -> QuerySet[Any]:
    """A set is due once, in the first file that claims it, even if its worker was stopped."""
    return file.claims.annotate(
        status=Case(
            When(kind=Claim.Kind.UNKNOWN, then=Value(Status.UNKNOWN)),
            When(kind=Claim.Kind.SECOND, then=Value(Status.CLAIMED_TWICE)),
            When(vote_set__worker__state__in=Worker.BARRED, then=Value(Status.STOPPED)),
            default=Value(Status.VALID),
        ),
        amount_due=Case(
            When(kind=Claim.Kind.FIRST, then="vote_set__price"),
            default=0,
            output_field=models.IntegerField(),
        ),
        person=Coalesce("vote_set__worker__person_id", "vote_set__worker_id"),
        question_ids=F("vote_set__question_ids"),
    ).order_by("line")


def payout_of(claim: Any) -> Payout:
    return Payout(
        line=claim.line,
        task=claim.task,
        marketplace_id=claim.marketplace_id,
        code=claim.code,
        status=Status(claim.status),
        amount_due=claim.amount_due,
        worker=pseudonym(claim.person) if claim.person else "",
        answers=None if claim.question_ids is None else len(claim.question_ids),
        in_earlier_file=claim.kind == Claim.Kind.REPEATED,
    )


def totals_of(file: ResultFile) -> dict[str, int]:
    """The rows of each status, the yen that are due, and the people who had several workers."""
    return judged_claims(file).aggregate(
        **{status.value: Count("id", filter=Q(status=status)) for status in Status},
        due=Sum("amount_due", default=0),
        due_to_stopped=Sum("amount_due", filter=Q(status=Status.STOPPED), default=0),
        repeated=Count("id", filter=Q(kind=Claim.Kind.REPEATED)),
        joined=Count("vote_set__worker__person", distinct=True),
    )


def payout_csv(file: ResultFile) -> Iterator[str]:
    return csv_chunks(Payout._fields, map(payout_of, judged_claims(file)))
