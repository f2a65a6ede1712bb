"""Giving a set to a worker who comes by a paid link."""

from django.utils import timezone

from annotation.models import Campaign, PaidLink, Study, VoteSet
from annotation.models.questions import HAS_ROOM
from annotation.models.tokens import digest
from annotation.services.voting import places
from annotation.services.voting.answers import finish_set
from annotation.services.voting.sets import NoSet, start_set


def admit_participant(*, study: Study, participant: str) -> PaidLink:
    return study.campaign.paid_links.get_or_create(order=None, participant=participant)[0]


def start_paid_set(*, link: PaidLink, worker_key: str, address: str = "") -> VoteSet | NoSet:
    """The link's one set. The link is used up when a code is earned through it.

    Until then it belongs to whoever started last, since a marketplace passes a task on as soon as
    its worker gives up. With nothing left to ask, the set is empty and has its code at once.
    A pause, or a worker who is turned away, leaves the link for later.
    """
    key_digest = digest(worker_key)
    with places.locked(link.campaign_id) as campaign:
        if standing := standing_outcome(campaign, link, worker_key):
            return standing
        places.end_leases(campaign, link.sets.all())
        outcome = start_set(campaign_id=campaign.id, worker_key=worker_key, address=address)
        if isinstance(outcome, VoteSet):
            outcome.paid_link = link  # a set begun elsewhere moves here, and frees its old link
            outcome.price = _price(campaign, link)
            outcome.save(update_fields=["paid_link", "price"])
        elif outcome == NoSet.NOTHING_LEFT or campaign.state == Campaign.State.CLOSED:
            return _empty_set(campaign, link, key_digest)
        return outcome


def standing_outcome(campaign: Campaign, link: PaidLink, worker_key: str) -> VoteSet | NoSet | None:
    """What the link gives this worker with no new set: their code, their set, or a refusal."""
    sets, now = list(link.sets.all()), timezone.now()
    for vote_set in sets:
        done_or_in_hand = vote_set.code or (vote_set.expires and vote_set.expires > now)
        if done_or_in_hand and vote_set.worker.key_digest == digest(worker_key):
            return vote_set
    if any(vote_set.code for vote_set in sets):
        return NoSet.LINK_USED
    waiting = campaign.state in (Campaign.State.DRAFT, Campaign.State.PAUSED)
    return NoSet.NOT_OPEN if waiting else None


def _price(campaign: Campaign, link: PaidLink) -> int:
    return link.order.price if link.order else campaign.price_per_set


def _empty_set(campaign: Campaign, link: PaidLink, key_digest: str) -> VoteSet | NoSet:
    worker, _ = campaign.workers.get_or_create(key_digest=key_digest)
    if worker.is_barred:
        return NoSet.TURNED_AWAY
    # Else one person who has answered everything could cash every link that others are needed for.
    if (
        campaign.state == Campaign.State.OPEN
        and worker.sets.filter(question_ids=[]).exists()
        and campaign.questions.filter(HAS_ROOM).exists()
    ):
        return NoSet.NOTHING_LEFT
    price = _price(campaign, link)
    empty = campaign.sets.create(worker=worker, paid_link=link, question_ids=[], price=price)
    finish_set(empty)
    empty.refresh_from_db()
    return empty
