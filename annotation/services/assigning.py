"""Giving a worker a set."""

from datetime import timedelta
from enum import Enum, auto

from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from annotation.models import Campaign, Question, Vote, VoteSet, Worker
from annotation.models.questions import HAS_ROOM
from annotation.models.tokens import digest
from annotation.services import places


class NoSet(Enum):
    NOT_OPEN = auto()
    NOTHING_LEFT = auto()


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
        if worker and (unfinished := _resume(campaign, worker)):
            return unfinished
        question_ids = _choose_questions(campaign, worker)
        if not question_ids:
            return NoSet.NOTHING_LEFT
        worker = worker or campaign.workers.create(key_digest=key_digest)
        vote_set = VoteSet(campaign=campaign, worker=worker, question_ids=question_ids)
        return _lease(campaign, vote_set, question_ids)


def _resume(campaign: Campaign, worker: Worker) -> VoteSet | None:
    unfinished = list(worker.sets.filter(submitted=None))
    for vote_set in unfinished:
        if vote_set.expires:
            return vote_set
    for vote_set in unfinished:
        with_room = Question.objects.filter(HAS_ROOM, id__in=vote_set.question_ids)
        if question_ids := list(with_room.values_list("id", flat=True)):
            return _lease(campaign, vote_set, question_ids)
    return None


def _choose_questions(campaign: Campaign, worker: Worker | None) -> list[int]:
    questions = campaign.questions.filter(HAS_ROOM)
    if worker:
        answered = Vote.objects.filter(question=OuterRef("id"), worker=worker)
        questions = questions.filter(~Exists(answered))
    chosen = questions.order_by("-started", "id").values_list("id", flat=True)[: campaign.set_size]
    return sorted(chosen)  # ids follow the text, so a document's questions stay together


def _lease(campaign: Campaign, vote_set: VoteSet, question_ids: list[int]) -> VoteSet:
    Question.objects.filter(id__in=question_ids).update(held=F("held") + 1, started=True)
    vote_set.held_ids = question_ids
    vote_set.expires = timezone.now() + timedelta(minutes=campaign.time_limit)
    vote_set.save()
    return vote_set
