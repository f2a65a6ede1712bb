"""Which votes fill a question's places, and what they decide.

Every change to a lease or a vote's standing happens under `locked`, and ends with `settle`.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.models import Campaign, Question, Vote, VoteSet
from nlp.aggregation.records import Ballot, Decision
from nlp.aggregation.threshold import decide_by_votes
from nlp.questions.records import FIXED_OPTIONS, UNSPECIFIED_TYPES, Kind

BATCH = 500


class _Cast(NamedTuple):
    id: int
    ballot: Ballot
    unspecified_type: str


class _Derived(NamedTuple):
    """Columns of Question, by name."""

    quota: int
    counted: int
    tally: str
    strengths: str
    support: float
    winner: str
    unspecified_type: str


_SAVE = "UPDATE {} SET {} WHERE id = %s".format(
    Question._meta.db_table, ", ".join(f"{column} = %s" for column in _Derived._fields)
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
    ids = list(question_ids)
    for first in range(0, len(ids), BATCH):
        _settle_batch(campaign, ids[first : first + BATCH])


def _settle_batch(campaign: Campaign, ids: list[int]) -> None:
    casts = _casts(ids)
    promoted, rows = [], []
    for pk, phrases, held in Question.objects.filter(id__in=ids).values_list(
        "id", "phrases", "held"
    ):
        kinds = [Kind.PHRASE] * len(phrases) + [option.kind for option in FIXED_OPTIONS]
        counted, spares = casts[pk, Vote.Standing.COUNTED], casts[pk, Vote.Standing.SPARE]
        while spares and len(counted) + held < campaign.quota:
            counted.append(spares.pop(0))
            promoted.append(counted[-1].id)
        rows.append((*_derive(campaign, kinds, counted), pk))
    if promoted:
        Vote.objects.filter(id__in=promoted).update(standing=Vote.Standing.COUNTED)
    # The ORM's bulk_update spends longer on building its statement than a whole set may cost.
    with connection.cursor() as cursor:
        cursor.executemany(_SAVE, rows)


def _casts(question_ids: list[int]) -> dict[tuple[int, str], list[_Cast]]:
    """The questions' votes by standing, oldest first."""
    votes = Vote.objects.filter(question_id__in=question_ids).values_list(
        "id", "question_id", "standing", "worker_id", "ticks", "unspecified_type"
    )
    casts = defaultdict(list)
    for pk, question_id, standing, worker_id, ticks, unspecified_type in sorted(votes):
        ballot = Ballot(worker_id, tuple(ticks))
        casts[question_id, standing].append(_Cast(pk, ballot, unspecified_type))
    return casts


def _derive(campaign: Campaign, kinds: Sequence[Kind], counted: list[_Cast]) -> _Derived:
    ballots = [cast.ballot for cast in counted]
    decision = decide_by_votes(ballots)
    ticks = Counter(tick for ballot in ballots for tick in ballot.ticks)
    types = Counter(cast.unspecified_type for cast in counted if cast.unspecified_type)
    labels = [
        (option, decision.strengths[option])
        for option in decision.accepted(0)
        if kinds[option] not in (Kind.NONE, Kind.OTHER)
    ]
    return _Derived(
        quota=campaign.quota,
        counted=len(counted),
        tally=json.dumps([ticks[option] for option in range(len(kinds))]),
        strengths=json.dumps(labels),
        support=decision.support,
        winner=_winner(kinds, decision),
        unspecified_type=max(UNSPECIFIED_TYPES, key=types.__getitem__) if types else "",
    )


def _winner(kinds: Sequence[Kind], decision: Decision) -> Question.Winner:
    leaders = {kinds[option] for option in decision.accepted(decision.support)}
    if Kind.OTHER in leaders:
        return Question.Winner.OTHER
    if leaders == {Kind.NONE}:
        return Question.Winner.NONE
    if not leaders or Kind.NONE in leaders:
        return Question.Winner.NOTHING
    return Question.Winner.LABEL
