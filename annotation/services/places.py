"""Which votes fill a question's places.

Every change to a lease or a vote's standing happens under `locked`, and ends with `settle`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.models import Campaign, Question, Vote, VoteSet
from annotation.models.questions import kinds_of
from annotation.selectors.workers import skills_of
from annotation.services.deriving import Cast, Derived, Facts, derive, wanted
from nlp.aggregation.records import Ballot

BATCH = 500

_SAVE = "UPDATE {} SET {} WHERE id = %s".format(
    Question._meta.db_table, ", ".join(f"{column} = %s" for column in Derived._fields)
)


@contextmanager
def locked(campaign_id: int) -> Iterator[Campaign]:
    """One writer at a time in a campaign, as SQLite has it anyway; so nothing can deadlock."""
    with transaction.atomic():
        yield Campaign.objects.select_for_update(no_key=True).get(pk=campaign_id)


def end_leases(campaign: Campaign, sets: QuerySet[VoteSet]) -> None:
    leases = dict(sets.filter(expires__isnull=False).values_list("id", "held_ids"))
    if not leases:
        return
    for held_ids in leases.values():
        Question.objects.filter(id__in=held_ids).update(held=F("held") - 1)
    VoteSet.objects.filter(id__in=leases).update(expires=None, held_ids=[])
    settle(campaign, {question_id for held_ids in leases.values() for question_id in held_ids})


def end_overdue_leases(campaign: Campaign) -> None:
    end_leases(campaign, campaign.sets.filter(expires__lte=timezone.now()))


def settle(campaign: Campaign, question_ids: Iterable[int]) -> None:
    """Give free places to the oldest spares, and derive each question's decision afresh."""
    for ids in batches(question_ids):
        _settle_batch(campaign, ids)


def batches(ids: Iterable[int]) -> Iterator[list[int]]:
    listed = list(ids)
    return (listed[first : first + BATCH] for first in range(0, len(listed), BATCH))


def _settle_batch(campaign: Campaign, ids: list[int]) -> None:
    casts = _casts(ids)
    skills = skills_of(campaign, {cast.ballot.worker for group in casts.values() for cast in group})
    promoted, rows = [], []
    questions = Question.objects.filter(id__in=ids).values_list(
        "id", "phrases", "held", "expert", "review__ticks", "review__is_check"
    )
    for pk, phrases, held, expert, review_ticks, is_check in questions:
        facts = Facts(kinds_of(phrases), held, expert, review_ticks, is_check)
        counted, spares = casts[pk, Vote.Standing.COUNTED], casts[pk, Vote.Standing.SPARE]
        while spares and wanted(campaign, facts, counted, skills) > facts.held:
            counted.append(spares.pop(0))
            promoted.append(counted[-1].id)
        rows.append((*derive(campaign, facts, counted, skills), pk))
    if promoted:
        Vote.objects.filter(id__in=promoted).update(standing=Vote.Standing.COUNTED)
    # The ORM's bulk_update spends longer on building its statement than a whole set may cost.
    with connection.cursor() as cursor:
        cursor.executemany(_SAVE, rows)


def _casts(question_ids: list[int]) -> dict[tuple[int, str], list[Cast]]:
    """The questions' votes by standing, oldest first."""
    votes = Vote.objects.filter(question_id__in=question_ids).values_list(
        "id", "question_id", "standing", "worker_id", "ticks", "unspecified_type"
    )
    casts = defaultdict(list)
    for pk, question_id, standing, worker_id, ticks, unspecified_type in sorted(votes):
        ballot = Ballot(worker_id, tuple(ticks))
        casts[question_id, standing].append(Cast(pk, ballot, unspecified_type))
    return casts
