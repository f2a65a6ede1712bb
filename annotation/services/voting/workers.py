"""Stopping a worker, and undoing it. Their votes and codes are always kept."""

from django.contrib.auth.models import User

from annotation.models import Campaign, Event, Vote, VoteSet, Worker
from annotation.models.votes import pseudonym
from annotation.services.voting import places


def block_worker(*, worker: Worker, user: User | None) -> None:
    _decide(worker, user, Worker.State.BLOCKED, Event.Action.BLOCKED)


def restore_worker(*, worker: Worker, user: User | None) -> None:
    """A worker whom a manager has let back in is never stopped automatically."""
    _decide(worker, user, Worker.State.TRUSTED, Event.Action.RESTORED)


def set_worker_state(campaign: Campaign, worker: Worker, state: Worker.State) -> None:
    person = worker.with_aliases()
    person.update(state=state)
    worker.state = state
    if worker.is_barred:
        places.end_leases(campaign, VoteSet.objects.filter(worker__in=person))
    review_standings(campaign, worker)


def review_standings(campaign: Campaign, worker: Worker) -> None:
    """Withdraw this person's votes that must not count, and restore the others as spares.

    None of a barred person's count. Of a person with aliases, one vote a question does.
    """
    votes = Vote.objects.filter(worker__in=worker.with_aliases())
    votes = votes.exclude(standing=Vote.Standing.CHECK).order_by("id")
    answered: set[int] = set()
    changes: dict[str, dict[int, int]] = {Vote.Standing.WITHDRAWN: {}, Vote.Standing.SPARE: {}}
    for pk, question_id, standing in votes.values_list("id", "question_id", "standing"):
        withdraw = worker.is_barred or question_id in answered
        answered.add(question_id)
        if withdraw != (standing == Vote.Standing.WITHDRAWN):
            changes[Vote.Standing.WITHDRAWN if withdraw else Vote.Standing.SPARE][pk] = question_id
    for standing, changed in changes.items():
        for ids in places.batches(changed):
            Vote.objects.filter(id__in=ids).update(standing=standing)
    places.settle(campaign, {pk for changed in changes.values() for pk in changed.values()})


def _decide(worker: Worker, user: User | None, state: Worker.State, action: Event.Action) -> None:
    with places.locked(worker.campaign_id) as campaign:
        worker.refresh_from_db()
        if worker.state != state:
            set_worker_state(campaign, worker, state)
            campaign.events.create(
                user=user, action=action, details={"worker": pseudonym(worker.id)}
            )
            campaign.note_new_votes()
