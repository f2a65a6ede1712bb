"""Taking a worker's answers."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone

from annotation.models import Question, Vote, VoteSet, Worker
from annotation.models.tokens import new_code
from annotation.services import places
from annotation.services.blocking import review_standings


class Answer(NamedTuple):
    ticks: tuple[int, ...]
    unspecified_type: str = ""
    other_text: str = ""
    milliseconds: int | None = None


def submit_set(*, vote_set: VoteSet, answers: Sequence[Answer]) -> str:
    """Store an answer for each of the set's questions, in order, and return the completion code.

    It never refuses. An answer with no place held for it is a spare, which counts as soon as
    there is room; a second submission changes nothing and returns the same code.
    """
    with places.locked(vote_set.campaign_id) as campaign:
        this_set = VoteSet.objects.filter(id=vote_set.id)
        code, held_ids, state, person_id = this_set.values_list(
            "code", "held_ids", "worker__state", "worker__person_id"
        ).get()
        if code:
            return code
        standings = dict.fromkeys(held_ids, Vote.Standing.COUNTED)
        standings[vote_set.check_id] = Vote.Standing.CHECK
        Vote.objects.bulk_create(
            Vote(
                question_id=question_id,
                worker_id=vote_set.worker_id,
                vote_set_id=vote_set.id,
                standing=standings.get(question_id, Vote.Standing.SPARE),
                **answer._asdict(),
            )
            for question_id, answer in zip(vote_set.question_ids, answers, strict=True)
        )
        code = new_code()
        this_set.update(code=code, submitted=timezone.now(), expires=None, held_ids=[])
        Question.objects.filter(id__in=held_ids).update(held=F("held") - 1)
        if state in Worker.BARRED or person_id:
            review_standings(campaign, Worker.objects.get(id=vote_set.worker_id))
        if not held_ids:
            places.end_overdue_leases(campaign)
        places.settle(campaign, vote_set.question_ids)
        campaign.note_new_votes()
        return code
