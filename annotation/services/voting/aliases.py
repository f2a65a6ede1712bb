"""Joining workers who prove to be one person, and parting them again."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from annotation.models import Campaign, Vote, VoteSet, Worker
from annotation.models.batches import batches
from annotation.services.turns import in_turns
from annotation.services.voting import places
from annotation.services.voting.workers import review_standings, update_states

WORKERS_AT_ONCE = 10


def people_in(groups: Iterable[Collection[int]]) -> list[set[int]]:
    """Merge the groups of worker ids that overlap. Each result is one person's several aliases."""
    person_of: dict[int, set[int]] = {}
    for group in groups:
        known = {id(person_of[pk]): person_of[pk] for pk in group if pk in person_of}
        person = set(group).union(*known.values())
        person_of |= dict.fromkeys(person, person)
    people = {id(person): person for person in person_of.values()}
    return sorted((person for person in people.values() if len(person) > 1), key=min)


def regroup_workers(*, campaign_id: int, groups: Iterable[Collection[int]]) -> None:
    """Make the campaign's aliases exactly these groups of worker ids, which may overlap.

    Aliases share one state, and have one vote a question. Workers who are no longer in a group
    together get their own states and votes back. Each change is a short transaction of its own.
    """
    wanted, present = people_in(groups), _present_people(campaign_id)
    person_of = {pk: min(person) for person in wanted for pk in person}
    unchanged = {frozenset(person) for person in wanted} & {frozenset(p) for p in present}
    changed = people_in(p for p in (*wanted, *present) if frozenset(p) not in unchanged)
    steps = [step for involved in changed for step in _steps(involved, person_of)]
    for (step,) in in_turns(steps, size=1):
        with places.locked(campaign_id) as campaign:
            _regroup(campaign, {pk: person_of.get(pk) for pk in step})


def _steps(involved: set[int], person_of: dict[int, int]) -> list[list[int]]:
    """The workers to move, a few at a time. The one they point at joins first and leaves last."""
    order = sorted(involved & person_of.keys()) + sorted(involved - person_of.keys(), reverse=True)
    return list(batches(order, WORKERS_AT_ONCE))


def _present_people(campaign_id: int) -> list[set[int]]:
    aliases = Worker.objects.filter(campaign_id=campaign_id, person__isnull=False)
    people = defaultdict(set)
    for pk, person_id in aliases.values_list("id", "person_id"):
        people[person_id].add(pk)
    return list(people.values())


def _regroup(campaign: Campaign, person_of: dict[int, int | None]) -> None:
    """Move these workers, and review the people whom they leave and join. It needs the lock."""
    left = Worker.objects.filter(id__in=person_of).values_list("person", flat=True)
    people = {pk for pk in left if pk} | {person_of[pk] or pk for pk in person_of}
    for pk, person_id in person_of.items():
        campaign.workers.filter(id=pk).update(person=person_id)
    update_states(campaign, {*people, *person_of})
    votes = Vote.objects.filter(worker__in=person_of).exclude(standing=Vote.Standing.CHECK)
    answered = set(votes.values_list("question_id", flat=True))
    for person in campaign.workers.filter(id__in=people):
        review_standings(campaign, person, answered)
        _free_second_places(campaign, person)
    places.reconsider(campaign, answered)


def _free_second_places(campaign: Campaign, person: Worker) -> None:
    """Let the person's sets in hand keep only the places in which their vote could count."""
    votes = Vote.objects.filter(worker__in=person.with_aliases(), vote_set__surplus=False)
    leases = VoteSet.objects.filter(worker__in=person.with_aliases(), expires__isnull=False)
    taken: set[int] = set()
    for lease in leases.order_by("id"):
        answered = votes.filter(question__in=lease.held_ids).exclude(standing=Vote.Standing.CHECK)
        taken.update(answered.values_list("question_id", flat=True))
        freed = taken.intersection(lease.held_ids)
        taken.update(lease.held_ids)
        places.shorten_lease(lease, freed)
        places.settle(campaign, freed)
