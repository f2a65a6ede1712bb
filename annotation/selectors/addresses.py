"""What the network addresses of a campaign's latest workers mean for its progress."""

from collections import Counter

from annotation.models import Campaign
from annotation.models.questions import HAS_ROOM
from annotation.models.votes import PLACES_PER_ADDRESS, limits_addresses

LATEST_SETS = 200


def latest_addresses(campaign: Campaign) -> Counter[str]:
    """How many workers took the latest sets from each address digest. "" is an unknown address."""
    latest = campaign.sets.order_by("-id").values_list("worker_id", "address")[:LATEST_SETS]
    return Counter(address for _worker_id, address in set(latest))


def held_back_by_addresses(campaign: Campaign) -> bool:
    """Whether the limit on one address is what keeps open questions from their votes.

    It is if the latest workers have too few addresses to finish a question, and the limit has kept
    some of them out. One cheater who is sent away from a large crowd holds nothing back.
    """
    if campaign.state != Campaign.State.OPEN or not limits_addresses(campaign):
        return False
    workers = latest_addresses(campaign)
    usable = sum(
        min(count, PLACES_PER_ADDRESS) if address else count for address, count in workers.items()
    )
    if usable >= campaign.quota:
        return False
    keeps_out = usable < workers.total() or campaign.workers.filter(crowded_out=True).exists()
    return keeps_out and campaign.questions.filter(HAS_ROOM).exists()
