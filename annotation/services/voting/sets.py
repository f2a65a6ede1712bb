"""Giving a worker a set."""

import random
from datetime import timedelta
from enum import Enum, auto

from django.utils import timezone

from annotation.models import Campaign, Question, VoteSet, Worker, sql, statements
from annotation.models.questions import HAS_ROOM
from annotation.models.tokens import address_digest
from annotation.selectors.workers import has_voted, skills_of, worker_with_key
from annotation.services.voting import places
from annotation.services.voting.lease_limits import reclaim_lease
from annotation.services.voting.screening import screen
from nlp.aggregation.stopping import turned_away

CHECKS_IN_USE = 10  # few enough that each is met often, and a bad one is soon retired


class NoSet(Enum):
    NOT_OPEN = auto()
    NOTHING_LEFT = auto()
    NEEDS_PRACTICE = auto()
    TURNED_AWAY = auto()
    LINK_USED = auto()


def start_set(*, campaign_id: int, worker_key: str, address: str = "") -> VoteSet | NoSet:
    """The set that this worker should answer now.

    A set they have not submitted comes first: as it is while its lease lasts, and under a new
    lease while any of its questions has room. No question is therefore in two sets of one worker.
    """
    with places.locked(campaign_id) as campaign:
        places.end_overdue_leases(campaign)
        worker = worker_with_key(campaign, worker_key)
        unfinished = list(worker.sets.filter(submitted=None)) if worker.id else []
        if in_hand := [vote_set for vote_set in unfinished if vote_set.expires]:
            return in_hand[0]
        if campaign.state != Campaign.State.OPEN:
            return NoSet.NOT_OPEN
        if worker.id and not _is_welcome(campaign, worker):
            return NoSet.TURNED_AWAY
        client = address_digest(campaign.id, address)
        outcome = _offer(campaign, worker, unfinished, client)
        if outcome == NoSet.NOTHING_LEFT and _is_full(campaign) and reclaim_lease(campaign, client):
            return _offer(campaign, worker, unfinished, client)
        return outcome


def _offer(
    campaign: Campaign, worker: Worker, unfinished: list[VoteSet], client: str
) -> VoteSet | NoSet:
    if not is_within_budget(campaign):
        return NoSet.NOTHING_LEFT
    elsewhere = _given_to_aliases(worker)
    for vote_set in unfinished:
        if elsewhere.isdisjoint(vote_set.question_ids) and (open_ids := _with_room(vote_set)):
            return _lease(campaign, vote_set, open_ids, client)

    pending = {question_id for vote_set in unfinished for question_id in vote_set.question_ids}
    unseen = campaign.id, pending | elsewhere, worker.id
    checks = campaign.checks_per_set and sql.run(statements.UNSEEN_CHECKS, *unseen, CHECKS_IN_USE)
    check = random.choice(checks) if checks else None
    chosen = sorted(sql.run(statements.UNSEEN_WITH_ROOM, *unseen, campaign.set_size - bool(check)))
    if not chosen:
        return NoSet.NOTHING_LEFT
    if campaign.quality_control and worker.practice_score is None:
        return NoSet.NEEDS_PRACTICE
    if not worker.id:
        worker.save()
    vote_set = VoteSet(
        campaign=campaign,
        worker=worker,
        question_ids=_in_order(chosen, check),
        check_id=check[0] if check else None,
    )
    return _lease(campaign, vote_set, [question_id for question_id, _ in chosen], client)


def _is_full(campaign: Campaign) -> bool:
    return not is_within_budget(campaign) or not campaign.questions.filter(HAS_ROOM).exists()


def _is_welcome(campaign: Campaign, worker: Worker) -> bool:
    if worker.state == Worker.State.ACTIVE and campaign.quality_control:
        if has_voted(worker) and screen(campaign, [worker.id]):
            return False
        if worker.practice_score is not None and worker.practice_score < campaign.pass_mark:
            return False
        if campaign.rule == Campaign.Rule.ADAPTIVE:
            return not turned_away(worker.id, skills_of(campaign, [worker.id]))
    return not worker.is_barred


def is_within_budget(campaign: Campaign) -> bool:
    if campaign.budget is None:
        return True
    ((owed,),) = sql.run(statements.YEN_OWED, campaign.id)
    return bool(owed + campaign.price_per_set <= campaign.budget)


def _with_room(vote_set: VoteSet) -> list[int]:
    ids = set(vote_set.question_ids) - {vote_set.check_id}
    return list(Question.objects.filter(HAS_ROOM, id__in=ids).values_list("id", flat=True))


def _given_to_aliases(worker: Worker) -> set[int]:
    """The questions that the same person has answered, or has in hand, as another worker."""
    if not worker.person_id:
        return set()
    sets = VoteSet.objects.filter(worker__person=worker.person_id).exclude(worker=worker)
    given = sets.exclude(submitted=None, expires=None).values_list("question_ids", flat=True)
    return {question_id for question_ids in given for question_id in question_ids}


def _in_order(chosen: list[tuple[int, int]], check: tuple[int, int] | None) -> list[int]:
    """Each document's questions together and as in its text, with the check anywhere between."""
    documents = list(dict.fromkeys(document_id for _, document_id in chosen))
    if check and check[1] not in documents:
        documents.insert(random.randint(0, len(documents)), check[1])
    questions = [*chosen, check] if check else chosen
    return [pk for pk, _ in sorted(questions, key=lambda q: (documents.index(q[1]), q[0]))]


def _lease(campaign: Campaign, vote_set: VoteSet, question_ids: list[int], client: str) -> VoteSet:
    sql.run(statements.HOLD_PLACES, question_ids)
    if vote_set.check_id:
        sql.run(statements.MARK_STARTED, vote_set.check_id)
    vote_set.address, vote_set.price = client, campaign.price_per_set
    vote_set.held_ids = question_ids
    vote_set.expires = timezone.now() + timedelta(minutes=campaign.time_limit)
    vote_set.save()
    return vote_set
