"""A campaign's releases, and which of them anyone may have."""

from django.db.models import QuerySet

from annotation.models import Campaign, Release, Role
from annotation.selectors.links import link_to


def written_releases(campaign: Campaign) -> QuerySet[Release]:
    return campaign.releases.exclude(sha256="")


def releases_for(campaign: Campaign, role: Role) -> QuerySet[Release]:
    """Newest first. Only managers see one that is being written, or that failed."""
    releases = campaign.releases.all() if role == Role.MANAGER else written_releases(campaign)
    return releases.select_related("job", "publication").order_by("-number")


def public_releases() -> QuerySet[Release]:
    return Release.objects.filter(publication__isnull=False).select_related("job", "publication")


def public_link(release: Release) -> str | None:
    if not hasattr(release, "publication"):
        return None
    return link_to("public-release", release.campaign_id, release.number)
