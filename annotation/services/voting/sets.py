"""Giving a worker a set of questions, with a lease on a place in each."""

import random
from datetime import timedelta
from enum import Enum, auto
from typing import NamedTuple

from django.utils import timezone

from annotation.models import Campaign, PaidLink, VoteSet, Worker, sql
from annotation.models.questions import HAS_ROOM
from annotation.models.tokens import address_digest
from annotation.selectors.checks import choose_check
from annotation.selectors.lessons import failed_practice, needs_consent, needs_practice
from annotation.selectors.offers import Offers, given_to_aliases
from annotation.selectors.sets import unfinished_sets
from annotation.selectors.workers import worker_with_key
from annotation.services.voting import places
from annotation.services.voting.lease_limits import reclaim_lease
from annotation.services.voting.screening import may_continue

YEN_OWED = """
    SELECT spent + (
        SELECT coalesce(sum(price), 0) FROM annotation_voteset
        WHERE campaign_id = c.id AND expires IS NOT NULL
    )
    FROM annotation_campaign c WHERE id = %s"""
_HOLD_PLACES = "UPDATE annotation_question SET held = held + 1, started = true WHERE id IN (%s)"
_MARK_STARTED = "UPDATE annotation_question SET started = true WHERE id = %s AND NOT started"
_NOTE_ADDRESS = "UPDATE annotation_worker SET address = %s, crowded_out = false WHERE id = %s"
_MARK_SHOWN = "UPDATE annotation_voteset SET shown = %s WHERE id = %s AND shown IS NULL"


class NoSet(Enum):
    """Why a worker gets no set."""

    NOT_OPEN = auto()
    NOTHING_LEFT = auto()
    NEEDS_CONSENT = auto()
    NEEDS_PRACTICE = auto()
    TURNED_AWAY = auto()
    LINK_USED = auto()


class Arrival(NamedTuple):
    """A worker who has pressed Start."""

    worker: Worker  # a newcomer is not saved yet
    address: str  # its digest
    price: int  # of their set
    link: PaidLink | None  # None for the shared link


def start_set(*, campaign_id: int, worker_key: str, address: str = "") -> VoteSet | NoSet:
    """The set that a worker who comes by the shared link should answer now."""
    with places.locked(campaign_id) as campaign:
        worker = worker_with_key(campaign, worker_key)
        digest = address_digest(campaign.id, address)
        return give_set(campaign, Arrival(worker, digest, campaign.price_per_set, link=None))


def give_set(campaign: Campaign, arrival: Arrival) -> VoteSet | NoSet:
    """The worker's unfinished set from this link, whatever has happened since, or else a new one.

    No question is ever in two sets of one worker. Call it under the campaign's lock.
    """
    places.end_overdue_leases(campaign)
    worker = arrival.worker
    unfinished = unfinished_sets(worker)
    link_id = arrival.link.id if arrival.link else None
    if own := [vote_set for vote_set in unfinished if vote_set.paid_link_id == link_id]:
        latest = max(own, key=lambda vote_set: (vote_set.expires is not None, vote_set.id))
        if not latest.expires:
            _renew_lease(campaign, arrival, latest)
        return latest
    if refusal := _judge(campaign, worker):
        return refusal
    if needs_consent(campaign, worker):
        return NoSet.NEEDS_CONSENT

    _pass_link_on(campaign, arrival)
    given = given_to_aliases(worker).union(*(vote_set.question_ids for vote_set in unfinished))
    outcome = _new_set(campaign, arrival, given)
    if (
        outcome == NoSet.NOTHING_LEFT
        and _is_full(campaign, arrival.price)
        and reclaim_lease(campaign, arrival.address)
    ):
        return _new_set(campaign, arrival, given)
    return outcome


def is_within_budget(campaign: Campaign, price: int | None = None) -> bool:
    """Whether one more set can be paid for, beside those that are done or in hand."""
    if campaign.budget is None:
        return True
    ((owed,),) = sql.run(YEN_OWED, campaign.id)
    price = campaign.price_per_set if price is None else price
    return bool(owed + price <= campaign.budget)


def refusal_for(campaign: Campaign, worker: Worker) -> NoSet | None:
    """Why the worker would get no new set, as far as is known before they press Start."""
    if worker.is_barred or worker.state == Worker.State.HURRIED:
        return NoSet.TURNED_AWAY
    if worker.state == Worker.State.ACTIVE and failed_practice(campaign, worker):
        return NoSet.TURNED_AWAY
    return None if campaign.state == Campaign.State.OPEN else NoSet.NOT_OPEN


def _judge(campaign: Campaign, worker: Worker) -> NoSet | None:
    """Why the worker gets no new set, with their latest answers screened first."""
    if worker.id and not may_continue(campaign, worker):
        return NoSet.TURNED_AWAY
    return refusal_for(campaign, worker)


def _is_full(campaign: Campaign, price: int) -> bool:
    return not is_within_budget(campaign, price) or not campaign.questions.filter(HAS_ROOM).exists()


def _pass_link_on(campaign: Campaign, arrival: Arrival) -> None:
    """End the lease of whoever had the one-use link before: they gave the task up."""
    if arrival.link:
        places.end_leases(campaign, arrival.link.sets.all())


def _renew_lease(campaign: Campaign, arrival: Arrival, vote_set: VoteSet) -> None:
    """Hold again what places are still free. With none, the set can be answered all the same."""
    if _judge(campaign, arrival.worker):
        return
    _pass_link_on(campaign, arrival)
    offers = Offers(campaign, arrival.worker, arrival.address, given_to_aliases(arrival.worker))
    with_room = offers.with_room_among(set(vote_set.question_ids) - {vote_set.check_id})
    if with_room and is_within_budget(campaign, vote_set.price):
        _lease(campaign, arrival, vote_set, [offer.question_id for offer in with_room])


def _new_set(campaign: Campaign, arrival: Arrival, given: set[int]) -> VoteSet | NoSet:
    """A set of questions that have room.

    Who comes by a one-use link cannot come back later, so their set is filled up with questions
    whose places are all held. Those answers are spares.
    """
    worker = arrival.worker
    if not is_within_budget(campaign, arrival.price):
        return NoSet.NOTHING_LEFT
    offers = Offers(campaign, worker, arrival.address, given)
    with_room = offers.with_room(campaign.set_size)
    missing = campaign.set_size - len(with_room)
    chosen = with_room + (offers.fully_held(missing) if arrival.link and missing else [])
    if not chosen:
        _note_crowding(campaign, worker, arrival.address, given)
        return NoSet.NOTHING_LEFT
    if needs_practice(campaign, worker):
        return NoSet.NEEDS_PRACTICE

    check = choose_check(campaign, worker.id, given, [offer.question_id for offer in chosen])
    if check:
        chosen = chosen[: campaign.set_size - 1]
        sql.run(_MARK_STARTED, check.question_id)
    vote_set = VoteSet(
        campaign=campaign,
        paid_link=arrival.link,
        price=arrival.price,
        question_ids=_in_order([(o.question_id, o.document_id) for o in chosen], check),
        check_id=check.question_id if check else None,
    )
    _lease(campaign, arrival, vote_set, [o.question_id for o in chosen if o in with_room])
    return vote_set


def _note_crowding(campaign: Campaign, worker: Worker, address: str, given: set[int]) -> None:
    """Remember a worker who gets nothing only because of their address, to tell the manager."""
    if address and Offers(campaign, worker, "", given).with_room(1):
        worker.address, worker.crowded_out = address, True
        worker.save()


def _in_order(chosen: list[tuple[int, int]], check: tuple[int, int] | None) -> list[int]:
    """The ids of (question, document) pairs in the order shown.

    Each document's questions are together and as in its text, with the check anywhere between.
    """
    documents = list(dict.fromkeys(document_id for _, document_id in sorted(chosen)))
    if check and check[1] not in documents:
        documents.insert(random.randint(0, len(documents)), check[1])
    questions = [*chosen, check] if check else chosen
    return [pk for pk, _ in sorted(questions, key=lambda q: (documents.index(q[1]), q[0]))]


def _lease(campaign: Campaign, arrival: Arrival, vote_set: VoteSet, held_ids: list[int]) -> None:
    """Hold a place in each of `held_ids` until the time limit, and save the set and its worker."""
    worker = arrival.worker
    if not worker.id:
        worker.save()
    if worker.crowded_out or worker.address != arrival.address:
        sql.run(_NOTE_ADDRESS, arrival.address, worker.id)
    sql.run(_HOLD_PLACES, held_ids)
    vote_set.worker, vote_set.address = worker, arrival.address
    vote_set.held_ids = sorted(held_ids)
    vote_set.expires = timezone.now() + timedelta(minutes=campaign.time_limit)
    vote_set.save()


def mark_shown(*, vote_set: VoteSet) -> None:
    """Note when a set's page is first sent. A worker's speed is measured from then."""
    if vote_set.shown is None:
        sql.run(_MARK_SHOWN, timezone.now(), vote_set.id)
