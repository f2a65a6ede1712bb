"""Which questions a worker can be given next."""

import json
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from annotation.models import Campaign, VoteSet, Worker, sql
from annotation.models.votes import PLACES_PER_ADDRESS, limits_addresses

_OPEN_TO_WORKER = f"""
    SELECT q.id, q.document_id, q.support FROM annotation_question q
    WHERE q.campaign_id = %s AND q.asked AND q.id NOT IN (%s)
    AND NOT EXISTS (SELECT 1 FROM annotation_vote WHERE question_id = q.id AND worker_id = %s)
    AND (
        SELECT count(*) FROM annotation_vote
        WHERE question_id = q.id AND address = %s AND standing IN ('counted', 'spare')
    ) + CASE WHEN q.id IN (%s) THEN 1 ELSE 0 END < {PLACES_PER_ADDRESS}"""
# It repeats the condition of the index `questions_with_room`; a test reads the query plan.
NEXT_WITH_ROOM = f"{_OPEN_TO_WORKER} AND q.free > 0 ORDER BY q.started DESC, q.rank, q.id LIMIT %s"
_AMONG_WITH_ROOM = f"{_OPEN_TO_WORKER} AND q.free > 0 AND q.id IN (%s)"
_AMONG_FULLY_HELD = f"{_OPEN_TO_WORKER} AND q.free = 0 AND q.held > 0 AND q.id IN (%s)"
LEASES = """
    SELECT question_ids FROM annotation_voteset WHERE campaign_id = %s AND expires IS NOT NULL"""
_LEASES_AT = f"{LEASES} AND address = %s"


class Offer(NamedTuple):
    question_id: int
    document_id: int
    support: float


class Offers:
    """The questions that one worker has not seen, and on which their address has a place left.

    `given` are the questions that they have in other sets. Use it under the campaign's lock.
    """

    def __init__(self, campaign: Campaign, worker: Worker, address: str, given: set[int]) -> None:
        self._campaign_id = campaign.id
        limited = address if address and limits_addresses(campaign) else None
        in_hand = _times_in(sql.run(_LEASES_AT, campaign.id, limited) if limited else [])
        full = {pk for pk, times in in_hand.items() if times >= PLACES_PER_ADDRESS}
        self._values = campaign.id, given | full, worker.id, limited, set(in_hand) - full

    def with_room(self, count: int) -> list[Offer]:
        """The next ones that have a free place, started questions first."""
        return self._run(NEXT_WITH_ROOM, count)

    def with_room_among(self, question_ids: Collection[int]) -> list[Offer]:
        return self._run(_AMONG_WITH_ROOM, set(question_ids))

    def fully_held(self, count: int) -> list[Offer]:
        """The least settled ones whose open places are all held by others.

        Of those that are as settled, the ones in fewest hands come first, to spread the spares.
        """
        in_hand = _times_in(sql.run(LEASES, self._campaign_id))
        offers = self._run(_AMONG_FULLY_HELD, set(in_hand))
        offers.sort(key=lambda o: (o.support, in_hand[o.question_id], o.question_id))
        return offers[:count]

    def _run(self, statement: str, value: object) -> list[Offer]:
        return [Offer(*row) for row in sql.run(statement, *self._values, value)]


def given_to_aliases(worker: Worker) -> set[int]:
    """The questions that the same person has answered, or has in hand, as another worker."""
    if not worker.person_id:
        return set()
    sets = VoteSet.objects.filter(worker__person=worker.person_id).exclude(worker=worker)
    given = sets.exclude(submitted=None, expires=None).values_list("question_ids", flat=True)
    return {question_id for question_ids in given for question_id in question_ids}


def _times_in(leases: list[tuple[str]]) -> Counter[int]:
    """How many of the sets in hand each question is in."""
    return Counter(pk for (question_ids,) in leases for pk in json.loads(question_ids))
