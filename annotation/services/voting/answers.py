"""Taking a worker's answers."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from annotation.models import Vote, VoteSet, Worker, sql, statements
from annotation.models.tokens import new_code
from annotation.services.voting import places
from annotation.services.voting.workers import review_standings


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
        ((code, held, state, person_id),) = sql.run(statements.SET_IN_HAND, vote_set.id)
        if code:
            return str(code)
        held_ids = json.loads(held)
        standings = dict.fromkeys(held_ids, Vote.Standing.COUNTED.value)
        standings[vote_set.check_id] = Vote.Standing.CHECK.value
        votes = []
        for pk, (ticks, *details) in zip(vote_set.question_ids, answers, strict=True):
            standing = standings.get(pk, Vote.Standing.SPARE.value)
            votes.append(
                (
                    pk,
                    vote_set.worker_id,
                    vote_set.id,
                    standing,
                    json.dumps(ticks),
                    *details,
                    vote_set.address,
                )
            )
        sql.run_each(statements.ADD_VOTE, votes)
        sql.run(statements.FREE_PLACES, held_ids)
        code = finish_set(vote_set)
        if state in Worker.BARRED or person_id:
            review_standings(campaign, Worker.objects.get(id=vote_set.worker_id))
        if not held_ids:
            places.end_overdue_leases(campaign)
        places.settle(campaign, [pk for pk in vote_set.question_ids if pk != vote_set.check_id])
        return code


def finish_set(vote_set: VoteSet) -> str:
    """Give a set its code, and count it as owed. Call it under the campaign's lock."""
    code = new_code()
    sql.run(statements.FINISH_SET, code, timezone.now(), vote_set.id)
    sql.run(statements.OWE_SET, vote_set.id, vote_set.campaign_id)
    return code
