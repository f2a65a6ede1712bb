"""Keeping one client from reserving a whole campaign.

Nobody is refused for their address, since many honest workers may share one. Instead, when
nothing is left, an address with very many sets in hand gives up its oldest lease to another. If
that set is answered after all, it is a late answer: stored, and paid.
"""

from django.db.models import Count

from annotation.models import Campaign
from annotation.services.voting import places


def reclaim_lease(campaign: Campaign, for_client: str) -> bool:
    """Whether a lease was ended. A last question's own workers are never too many."""
    leases = campaign.sets.filter(expires__isnull=False)
    held = dict(leases.values_list("address").annotate(Count("id")))
    too_many = max(campaign.quota, 2 * (held.get(for_client, 0) + 1))
    if max(held.values(), default=0) <= too_many:
        return False
    oldest = leases.filter(address=max(held, key=held.__getitem__)).earliest("expires")
    places.end_leases(campaign, leases.filter(id=oldest.id))
    return True
