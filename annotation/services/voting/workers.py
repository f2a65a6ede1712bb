"""Stopping and blocking workers, and taking that back. Their votes and codes are always kept."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.models import Campaign, Event, Question, Vote, VoteSet, Worker
from annotation.models.votes import pseudonym
from annotation.selectors.conduct import due_states
from annotation.services.voting import places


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


def update_states(campaign: Campaign, worker_ids: Collection[int]) -> None:
    """Bring these workers and their aliases into the states that are due. It needs the lock."""
    changes = due_states(campaign, worker_ids)
    for worker, state in changes.items():
        Worker.objects.filter(id=worker.id).update(state=state)
    for worker, state in changes.items():
        before, worker.state = worker.state, state
        if worker.is_barred:
            places.end_leases(campaign, VoteSet.objects.filter(worker=worker))
        if worker.is_barred or before in Worker.BARRED:
            review_standings(campaign, worker)
            answered = worker.votes.exclude(standing=Vote.Standing.CHECK)
            places.reconsider(campaign, answered.values_list("question_id", flat=True))


def review_standings(
    campaign: Campaign, worker: Worker, question_ids: Collection[int] | None = None
) -> None:
    """Withdraw this person's votes that must not count, and restore the rest. It needs the lock.

    None of a barred person's votes count, and none of a surplus set. Of a person with aliases,
    the first vote on each question does. `question_ids` narrows it to those questions.
    """
    votes = Vote.objects.filter(worker__in=worker.with_aliases(), vote_set__surplus=False)
    if question_ids is not None:
        votes = votes.filter(question__in=question_ids)
    rows = votes.exclude(standing=Vote.Standing.CHECK).order_by("id")
    answered: set[int] = set()
    changed: set[int] = set()
    to_withdraw, to_restore = [], []
    for pk, question_id, standing, lost_place in rows.values_list(
        "id", "question_id", "standing", "lost_place"
    ):
        may_count = not worker.is_barred and question_id not in answered
        answered.add(question_id)
        if may_count and standing == Vote.Standing.WITHDRAWN:
            to_restore.append(_Withdrawn(pk, question_id, lost_place))
            changed.add(question_id)
        elif not may_count and standing != Vote.Standing.WITHDRAWN:
            to_withdraw.append(pk)
            changed.add(question_id)
    _withdraw(to_withdraw)
    for first in range(0, len(to_restore), places.BATCH):
        _restore(campaign, to_restore[first : first + places.BATCH])
    places.settle(campaign, changed)


def _with_neighbours(worker: Worker) -> QuerySet[Worker]:
    same = Q(address=worker.address) if worker.address else Q(id=worker.id)
    return Worker.objects.filter(same, campaign=worker.campaign_id).order_by("id")


def _withdraw(vote_ids: list[int]) -> None:
    for ids in places.batches(vote_ids):
        votes = Vote.objects.filter(id__in=ids)
        votes.filter(standing=Vote.Standing.COUNTED).update(lost_place=timezone.now())
        votes.update(standing=Vote.Standing.WITHDRAWN)


def _restore(campaign: Campaign, votes: list[_Withdrawn]) -> None:
    """Put withdrawn votes back where they stood, or among the spares if their place is taken.

    A spare that moved up while a vote was away only stood in for it, and steps back.
    """
    question_ids = [vote.question_id for vote in votes]
    held = dict(Question.objects.filter(id__in=question_ids).values_list("id", "held"))
    counted = Vote.objects.filter(question__in=question_ids, standing=Vote.Standing.COUNTED)
    occupants = defaultdict(list)
    for pk, question_id, promoted in counted.values_list("id", "question_id", "promoted"):
        occupants[question_id].append((pk, promoted))
    regained, spares = [], []
    for pk, question_id, lost_place in votes:
        if lost_place is None:
            spares.append(pk)
            continue
        stand_ins = [i for i, since in occupants[question_id] if since and since >= lost_place]
        taken = len(occupants[question_id]) - len(stand_ins) + held[question_id]
        if taken < campaign.quota:
            regained.append(pk)
            spares += stand_ins
        else:
            spares.append(pk)
    for standing, vote_ids in ((Vote.Standing.COUNTED, regained), (Vote.Standing.SPARE, spares)):
        for ids in places.batches(vote_ids):
            Vote.objects.filter(id__in=ids).update(standing=standing, lost_place=None)


def _record(campaign: Campaign, worker: Worker, user: User | None, action: Event.Action) -> None:
    update_states(campaign, [worker.id])
    worker.refresh_from_db()
    campaign.events.create(user=user, action=action, details={"worker": pseudonym(worker.id)})
