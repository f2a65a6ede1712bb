"""Keeping one network address from reserving a whole campaign.

When nothing is left, an address with very many sets in hand gives up its oldest lease to a worker
from elsewhere. If that set is answered after all, it is a late answer: stored, and paid.
"""

from django.db.models import Count

from annotation.models import Campaign
from annotation.services.voting import places


def reclaim_lease(campaign: Campaign, for_address: str) -> bool:
    """End a lease of the address that has too many, and return whether there was one.

    An address may always hold as many as one question has places, so that the workers who share
    it can finish the last question. Call it under the campaign's lock.
    """
    leases = campaign.sets.filter(expires__isnull=False)
    held = dict(leases.values_list("address").annotate(Count("id")))
    allowed = max(campaign.quota, 2 * (held.get(for_address, 0) + 1))
    if max(held.values(), default=0) <= allowed:
        return False
    oldest = leases.filter(address=max(held, key=held.__getitem__)).earliest("expires")
    places.end_leases(campaign, leases.filter(id=oldest.id))
    return True
