"""Stopping and blocking workers, and taking that back. Their votes and codes are always kept."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models import Campaign, Event, Vote, VoteSet, Worker
from annotation.models.batches import batches
from annotation.models.votes import pseudonym
from annotation.selectors.conduct import due_states
from annotation.services.voting import places
from nlp.aggregation.screening import Conduct


class _Withdrawn(NamedTuple):
    id: int
    question_id: int
    lost_place: datetime | None


def block_worker(*, worker: Worker, user: User | None) -> None:
    """Give the worker no more sets, and withdraw their votes."""
    with places.locked(worker.campaign_id) as campaign:
        if Worker.objects.filter(id=worker.id, blocked=False).update(blocked=True):
            _record(campaign, worker, user, Event.Action.BLOCKED)


def restore_worker(*, worker: Worker, user: User | None) -> None:
    """Undo a block, which leaves the worker as before it; or else overrule an automatic stop.

    A worker whose stop was overruled is never stopped automatically again.
    """
    with places.locked(worker.campaign_id) as campaign:
        worker.refresh_from_db()
        if worker.state == Worker.State.BLOCKED:
            worker.with_aliases().update(blocked=False)
        elif worker.state in (Worker.State.STOPPED, Worker.State.HURRIED):
            Worker.objects.filter(id=worker.id).update(trusted=True)
        else:
            return
        _record(campaign, worker, user, Event.Action.RESTORED)


def block_address(*, worker: Worker, user: User | None) -> None:
    """Block everyone who has so far worked from this worker's address."""
    for neighbour in _with_neighbours(worker).exclude(sets=None):
        block_worker(worker=neighbour, user=user)


def unblock_address(*, worker: Worker, user: User | None) -> None:
    """Undo the block of everyone at this worker's address. An automatic stop stays."""
    for neighbour in _with_neighbours(worker).filter(blocked=True).reverse():
        with places.locked(worker.campaign_id) as campaign:
            neighbour.with_aliases().update(blocked=False)
            _record(campaign, neighbour, user, Event.Action.RESTORED)


def update_states(
    campaign: Campaign, worker_ids: Collection[int], conduct: dict[int, Conduct] | None = None
) -> None:
    """Bring these workers and their aliases into the states that are due. It needs the lock.

    `conduct` is what was read before the lock was taken.
    """
    changes = due_states(campaign, worker_ids, conduct or {})
    for state in set(changes.values()):
        Worker.objects.filter(id__in=[w.id for w in changes if changes[w] == state]).update(
            state=state
        )
    moved = [w.id for w, state in changes.items() if w.is_barred or state in Worker.BARRED]
    if moved:
        barred = VoteSet.objects.filter(worker__in=moved, worker__state__in=Worker.BARRED)
        places.end_leases(campaign, barred)
        votes = Vote.objects.filter(worker__in=moved)
        _review(campaign, votes)
        answered = votes.exclude(standing=Vote.Standing.CHECK).values_list("question_id", flat=True)
        places.reconsider(campaign, set(answered))


def review_standings(
    campaign: Campaign, worker: Worker, question_ids: Collection[int] | None = None
) -> None:
    """Withdraw this person's votes that must not count, and restore the rest. It needs the lock.

    `question_ids` narrows it to those questions.
    """
    votes = Vote.objects.filter(worker__in=worker.with_aliases())
    _review(campaign, votes if question_ids is None else votes.filter(question__in=question_ids))


def _review(campaign: Campaign, votes: QuerySet[Vote]) -> None:
    """Give the votes the standings that are due. They must hold those of their workers' aliases.

    None of a barred person's votes count, and none of a surplus set. Of a person with aliases,
    the first vote on each question does.
    """
    rows = votes.filter(vote_set__surplus=False).exclude(standing=Vote.Standing.CHECK)
    answered: set[tuple[int, int]] = set()
    changed: set[int] = set()
    to_withdraw, to_restore = [], []
    for pk, question_id, standing, lost_place, person, state in rows.order_by("id").values_list(
        *("id", "question_id", "standing", "lost_place"),
        *(Coalesce("worker__person", "worker"), "worker__state"),
    ):
        may_count = state not in Worker.BARRED and (person, question_id) not in answered
        answered.add((person, question_id))
        if may_count and standing == Vote.Standing.WITHDRAWN:
            to_restore.append(_Withdrawn(pk, question_id, lost_place))
            changed.add(question_id)
        elif not may_count and standing != Vote.Standing.WITHDRAWN:
            to_withdraw.append(pk)
            changed.add(question_id)
    _withdraw(to_withdraw)
    for batch in batches(to_restore):
        _restore(campaign, batch)
    places.settle(campaign, changed)


def _with_neighbours(worker: Worker) -> QuerySet[Worker]:
    same = Q(address=worker.address) if worker.address else Q(id=worker.id)
    return Worker.objects.filter(same, campaign=worker.campaign_id).order_by("id")


def _withdraw(vote_ids: list[int]) -> None:
    for ids in batches(vote_ids):
        votes = Vote.objects.filter(id__in=ids)
        votes.filter(standing=Vote.Standing.COUNTED).update(lost_place=timezone.now())
        votes.update(standing=Vote.Standing.WITHDRAWN)


def _restore(campaign: Campaign, votes: list[_Withdrawn]) -> None:
    """Put withdrawn votes back where they stood, or among the spares if new votes stand there.

    A spare that moved up while a vote was away only stood in for it, and steps back. So does a
    set in hand.
    """
    question_ids = [vote.question_id for vote in votes]
    counted = Vote.objects.filter(question__in=question_ids, standing=Vote.Standing.COUNTED)
    occupants: dict[int, dict[int, datetime | None]] = defaultdict(dict)  # with when each moved up
    for pk, question_id, promoted in counted.values_list("id", "question_id", "promoted"):
        occupants[question_id][pk] = promoted
    regained, spares = [], []
    room: dict[int, int] = {}  # the places left for sets in hand, where a vote comes back
    for pk, question_id, lost in votes:
        placed = occupants[question_id]
        stand_ins = [other for other, since in placed.items() if lost and since and since >= lost]
        if lost and len(placed) - len(stand_ins) < campaign.quota:
            for other in stand_ins:
                del placed[other]
            placed[pk] = None
            room[question_id] = campaign.quota - len(placed)
            regained.append(pk)
            spares += stand_ins
        else:
            spares.append(pk)
    for standing, vote_ids in ((Vote.Standing.COUNTED, regained), (Vote.Standing.SPARE, spares)):
        for ids in batches(vote_ids):
            Vote.objects.filter(id__in=ids).update(standing=standing, lost_place=None)
    _fit_leases(campaign, room)


def _fit_leases(campaign: Campaign, room: dict[int, int]) -> None:
    """Leave each question's `room` to the oldest sets in hand. The rest will give spares."""
    taken: Counter[int] = Counter()
    for lease in campaign.sets.filter(expires__isnull=False).order_by("id"):
        contested = room.keys() & lease.held_ids
        taken.update(contested)
        places.shorten_lease(lease, {pk for pk in contested if taken[pk] > room[pk]})


def _record(campaign: Campaign, worker: Worker, user: User | None, action: Event.Action) -> None:
    update_states(campaign, [worker.id])
    worker.refresh_from_db()
    campaign.events.create(user=user, action=action, details={"worker": pseudonym(worker.id)})
