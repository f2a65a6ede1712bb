"""Giving a worker a set."""

import random
from datetime import timedelta
from enum import Enum, auto

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import Campaign, Question, Vote, VoteSet, Worker
from annotation.models.questions import CAN_CHECK, HAS_ROOM
from annotation.models.tokens import digest
from annotation.selectors.workers import skills_of
from annotation.services import places
from annotation.services.assessing import screen
from nlp.aggregation.stopping import turned_away

CHECKS_IN_USE = 10  # few enough that each is met often, and a bad one is soon retired


class NoSet(Enum):
    NOT_OPEN = auto()
    NOTHING_LEFT = auto()
    NEEDS_PRACTICE = auto()
    TURNED_AWAY = auto()
    LINK_USED = auto()


def start_set(*, campaign_id: int, worker_key: str) -> VoteSet | NoSet:
    """The set that this worker should answer now.

    A set they have not submitted comes first: as it is while its lease lasts, and under a new
    lease while any of its questions has room. No question is therefore in two sets of one worker.
    """
    with places.locked(campaign_id) as campaign:
        if campaign.state != Campaign.State.OPEN:
            return NoSet.NOT_OPEN
        places.end_overdue_leases(campaign)
        key_digest = digest(worker_key)
        worker = campaign.workers.filter(key_digest=key_digest).first()
        unfinished = list(worker.sets.filter(submitted=None)) if worker else []
        if in_hand := [vote_set for vote_set in unfinished if vote_set.expires]:
            return in_hand[0]
        if worker and not _is_welcome(campaign, worker):
            return NoSet.TURNED_AWAY
        if not is_within_budget(campaign):
            return NoSet.NOTHING_LEFT
        elsewhere = _given_to_aliases(worker) if worker else set()
        resumable = [s for s in unfinished if elsewhere.isdisjoint(s.question_ids)]
        if resumed := _resume(campaign, resumable):
            return resumed

        pending = {question_id for vote_set in unfinished for question_id in vote_set.question_ids}
        unseen = _unseen_by(campaign, worker, pending | elsewhere)
        check = _choose_check(unseen) if campaign.checks_per_set else None
        with_room = unseen.filter(HAS_ROOM).order_by("-started", "id")
        chosen = sorted(
            with_room.values_list("id", "document_id")[: campaign.set_size - bool(check)]
        )
        if not chosen:
            return NoSet.NOTHING_LEFT
        if campaign.quality_control and (not worker or worker.practice_score is None):
            return NoSet.NEEDS_PRACTICE
        vote_set = VoteSet(
            campaign=campaign,
            worker=worker or campaign.workers.create(key_digest=key_digest),
            question_ids=_in_order(chosen, check),
            check_id=check and check[0],
        )
        return _lease(campaign, vote_set, [question_id for question_id, _ in chosen])


def _is_welcome(campaign: Campaign, worker: Worker) -> bool:
    if worker.state == Worker.State.ACTIVE and campaign.quality_control:
        if screen(campaign, [worker.id]):
            return False
        if worker.practice_score is not None and worker.practice_score < campaign.pass_mark:
            return False
        if campaign.rule == Campaign.Rule.ADAPTIVE:
            return not turned_away(worker.id, skills_of(campaign, [worker.id]))
    return not worker.is_barred


def is_within_budget(campaign: Campaign) -> bool:
    if campaign.budget is None:
        return True
    owed = campaign.sets.exclude(submitted=None, expires=None).count()
    return (owed + 1) * campaign.price_per_set <= campaign.budget


def _resume(campaign: Campaign, unfinished: list[VoteSet]) -> VoteSet | None:
    for vote_set in unfinished:
        ids = set(vote_set.question_ids) - {vote_set.check_id}
        with_room = Question.objects.filter(HAS_ROOM, id__in=ids)
        if question_ids := list(with_room.values_list("id", flat=True)):
            return _lease(campaign, vote_set, question_ids)
    return None


def _given_to_aliases(worker: Worker) -> set[int]:
    """The questions that the same person has answered, or has in hand, as another worker."""
    if not worker.person_id:
        return set()
    sets = VoteSet.objects.filter(worker__person=worker.person_id).exclude(worker=worker)
    given = sets.exclude(submitted=None, expires=None).values_list("question_ids", flat=True)
    return {question_id for question_ids in given for question_id in question_ids}


def _unseen_by(campaign: Campaign, worker: Worker | None, pending: set[int]) -> QuerySet[Question]:
    if not worker:
        return campaign.questions.all()
    answered = Vote.objects.filter(question=OuterRef("id"), worker=worker)
    return campaign.questions.filter(~Exists(answered)).exclude(id__in=pending)


def _choose_check(unseen: QuerySet[Question]) -> tuple[int, int] | None:
    """Never one that still wants votes, which this worker could then not give it."""
    checks = unseen.filter(
        CAN_CHECK & (Q(asked=False) | Q(counted=F("quota"))),
        excluded=False,
        document__excluded=False,
        document__upload__ready=True,
    )
    pool = list(checks.order_by("id").values_list("id", "document_id")[:CHECKS_IN_USE])
    return random.choice(pool) if pool else None


def _in_order(chosen: list[tuple[int, int]], check: tuple[int, int] | None) -> list[int]:
    """Each document's questions together and as in its text, with the check anywhere between."""
    documents = list(dict.fromkeys(document_id for _, document_id in chosen))
    if check and check[1] not in documents:
        documents.insert(random.randint(0, len(documents)), check[1])
    questions = [*chosen, check] if check else chosen
    return [pk for pk, _ in sorted(questions, key=lambda q: (documents.index(q[1]), q[0]))]


def _lease(campaign: Campaign, vote_set: VoteSet, question_ids: list[int]) -> VoteSet:
    Question.objects.filter(id__in=question_ids).update(held=F("held") + 1, started=True)
    if vote_set.check_id:
        Question.objects.filter(id=vote_set.check_id, started=False).update(started=True)
    vote_set.held_ids = question_ids
    vote_set.expires = timezone.now() + timedelta(minutes=campaign.time_limit)
    vote_set.save()
    return vote_set
