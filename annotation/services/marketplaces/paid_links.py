"""Giving a set to a worker who comes by a one-use link."""

from annotation.models import PaidLink, Study, VoteSet
from annotation.models.tokens import address_digest
from annotation.selectors.sets import sets_of_link
from annotation.selectors.workers import worker_with_key
from annotation.services.voting import places
from annotation.services.voting.sets import Arrival, NoSet, give_set


def admit_participant(*, study: Study, participant: str) -> PaidLink:
    """The participant's own one-use link, which is made when they first start."""
    return study.campaign.paid_links.get_or_create(order=None, participant=participant)[0]


def start_paid_set(*, link: PaidLink, worker_key: str, address: str = "") -> VoteSet | NoSet:
    """The link's set for this worker, which has its code if they have finished it.

    The link is used up when a code is earned through it. Until then it belongs to whoever started
    last, since a marketplace passes a task on as soon as its worker gives up. A worker who gets
    no set gets no code, and leaves the link for the next.
    """
    with places.locked(link.campaign_id) as campaign:
        worker = worker_with_key(campaign, worker_key)
        sets = sets_of_link(link.id)
        if any(vote_set.code for vote_set in sets):
            own = (vote_set for vote_set in sets if vote_set.worker_id == worker.id)
            return max(own, key=lambda vote_set: bool(vote_set.code), default=NoSet.LINK_USED)
        price = link.order.price if link.order else campaign.price_per_set
        digest = address_digest(campaign.id, address)
        return give_set(campaign, Arrival(worker, digest, price, link))
