"""Joining workers who prove to be one person."""

from collections.abc import Collection

from django.db.models import F, Q

from annotation.models import Campaign, Question, Vote, VoteSet, Worker
from annotation.services.voting import places
from annotation.services.voting.workers import set_worker_state

# A manager's decision about any alias outweighs an automatic one.
_STRONGEST_FIRST = [
    *(Worker.State.BLOCKED, Worker.State.TRUSTED),
    *(Worker.State.STOPPED, Worker.State.ACTIVE),
]


def join_workers(*, campaign_id: int, worker_ids: Collection[int]) -> None:
    """They share one state from now on, and one vote a question. Other places are offered again."""
    with places.locked(campaign_id) as campaign:
        named = campaign.workers.filter(id__in=worker_ids).values_list("id", "person_id")
        people = {person_id or pk for pk, person_id in named}
        if len(people) < 2:
            return
        aliases = campaign.workers.filter(Q(id__in=people) | Q(person__in=people))
        states = set(aliases.values_list("state", flat=True))
        aliases.update(person=min(people))
        person = Worker.objects.get(id=min(people))
        set_worker_state(campaign, person, next(s for s in _STRONGEST_FIRST if s in states))
        _free_second_places(campaign, person)
        campaign.note_new_votes()


def _free_second_places(campaign: Campaign, person: Worker) -> None:
    """Sets in hand keep only the places in which their vote could count."""
    votes = Vote.objects.filter(worker__in=person.with_aliases())
    leases = VoteSet.objects.filter(worker__in=person.with_aliases(), expires__isnull=False)
    taken: set[int] = set()
    for lease in leases.order_by("id"):
        answered = votes.filter(question__in=lease.held_ids).exclude(standing=Vote.Standing.CHECK)
        taken.update(answered.values_list("question_id", flat=True))
        freed = taken.intersection(lease.held_ids)
        taken.update(lease.held_ids)
        lease.held_ids = [pk for pk in lease.held_ids if pk not in freed]
        lease.save(update_fields=["held_ids"])
        Question.objects.filter(id__in=freed).update(held=F("held") - 1)
        places.settle(campaign, freed)
