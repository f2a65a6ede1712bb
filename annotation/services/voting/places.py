"""Which votes fill a question's places.

Every change to a lease or a vote's standing happens under `locked`, and ends with `settle`.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Campaign, Vote, VoteSet, sql, statements
from annotation.models.questions import kinds_of
from annotation.models.votes import ticks_in
from annotation.selectors.tallies import Cast, Facts, derive, wanted
from annotation.selectors.workers import skills_of
from nlp.aggregation.records import Ballot

BATCH = 500

_FACTS = """
    SELECT q.id, q.phrases, q.fixed_kinds, q.held, q.expert, r.ticks, r.is_check
    FROM annotation_question q LEFT JOIN annotation_review r ON r.question_id = q.id
    WHERE q.id IN (%s)"""


@contextmanager
def locked(campaign_id: int) -> Iterator[Campaign]:
    """One writer at a time in a campaign, as SQLite has it anyway; so nothing can deadlock."""
    with transaction.atomic():
        yield Campaign.objects.select_for_update(no_key=True).get(id=campaign_id)


def end_leases(campaign: Campaign, sets: QuerySet[VoteSet]) -> None:
    leases = dict(sets.filter(expires__isnull=False).values_list("id", "held_ids"))
    for held_ids in leases.values():
        sql.run(statements.FREE_PLACES, held_ids)
    for ids in batches(leases):
        VoteSet.objects.filter(id__in=ids).update(expires=None, held_ids=[])
    settle(campaign, {question_id for held_ids in leases.values() for question_id in held_ids})


def end_overdue_leases(campaign: Campaign) -> None:
    now = timezone.now()
    if sql.run(statements.OVERDUE_LEASE, campaign.id, now):
        end_leases(campaign, campaign.sets.filter(expires__lte=now))


def settle(campaign: Campaign, question_ids: Iterable[int]) -> None:
    """Give free places to the oldest spares, and derive each question's decision afresh."""
    for ids in batches(question_ids):
        _settle_batch(campaign, ids)


def settle_onward(campaign: Campaign, count: int = BATCH) -> None:
    """Settle the next started questions after `settled_to`, and move it on."""
    if campaign.settled_to is None:
        return
    waiting = campaign.questions.filter(started=True, id__gt=campaign.settled_to).order_by("id")
    ids = list(waiting.values_list("id", flat=True)[:count])
    settle(campaign, ids)
    campaign.settled_to = ids[-1] if len(ids) == count else None
    campaign.save(update_fields=["settled_to"])


def batches(ids: Iterable[int]) -> Iterator[list[int]]:
    listed = list(ids)
    return (listed[first : first + BATCH] for first in range(0, len(listed), BATCH))


def _settle_batch(campaign: Campaign, ids: list[int]) -> None:
    casts = _casts(ids)
    skills = skills_of(campaign, {cast.ballot.worker for group in casts.values() for cast in group})
    promoted, rows = [], []
    for pk, phrases, fixed, held, expert, review_ticks, is_check in sql.run(_FACTS, ids):
        expert, review_ticks = (text and json.loads(text) for text in (expert, review_ticks))
        facts = Facts(
            kinds_of(json.loads(phrases), json.loads(fixed)), held, expert, review_ticks, is_check
        )
        counted, spares = casts[pk, Vote.Standing.COUNTED], casts[pk, Vote.Standing.SPARE]
        while spares and wanted(campaign, facts, counted, skills) > facts.held:
            counted.append(spares.pop(0))
            promoted.append(counted[-1].id)
        rows.append((*derive(campaign, facts, counted, skills), pk))
    if promoted:
        Vote.objects.filter(id__in=promoted).update(standing=Vote.Standing.COUNTED)
    sql.run_each(statements.SAVE_DERIVED, rows)


def _casts(question_ids: list[int]) -> dict[tuple[int, str], list[Cast]]:
    """The questions' counted and spare votes by standing, oldest first."""
    votes = sql.run(statements.PLACE_TAKERS, question_ids)
    casts = defaultdict(list)
    for pk, question_id, standing, worker_id, ticks, unspecified_type in sorted(votes):
        ballot = Ballot(worker_id, ticks_in(ticks))
        casts[question_id, standing].append(Cast(pk, ballot, unspecified_type))
    return casts
