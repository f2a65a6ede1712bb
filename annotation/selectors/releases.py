"""A campaign's releases: which of them anyone may have, and what workers typed in them."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

from django.db.models import QuerySet

from annotation.models import Campaign, Job, Release, Role
from annotation.selectors.links import link_to


class Typed(NamedTuple):
    """What a worker wrote under その他."""

    question: str
    worker: str
    text: str


def written_releases(campaign: Campaign) -> QuerySet[Release]:
    return campaign.releases.exclude(sha256="")


def releases_for(campaign: Campaign, role: Role) -> QuerySet[Release]:
    """Its releases, newest first. Only managers see one that is being written, or that failed."""
    releases = campaign.releases.all() if role == Role.MANAGER else written_releases(campaign)
    return releases.select_related("job", "completion", "publication").order_by("-number")


def public_releases() -> QuerySet[Release]:
    releases = Release.objects.filter(publication__isnull=False, campaign__deleted=False)
    return releases.select_related("job", "publication")


def public_link(release: Release) -> str | None:
    if not hasattr(release, "publication"):
        return None
    return link_to("public-release", release.campaign_id, release.number)


def is_completed(release: Release) -> bool:
    """Whether its completed KNP files can be downloaded. A restored backup may lack them."""
    job = release.completion
    return job is not None and job.state == Job.State.DONE and release.completed_path.is_file()


def typed_text_in(release: Release) -> Iterator[Typed]:
    """All that workers typed, read from the release's own archive."""
    if not release.path.is_file():
        return
    with ZipFile(release.path) as archive:
        for name in ("votes.csv", "uncounted-votes.csv"):
            with archive.open(f"{release.name}/{name}") as member:
                rows = csv.reader(io.TextIOWrapper(member, "utf-8-sig", newline=""))
                question, worker, text = map(next(rows).index, ("question", "worker", "other_text"))
                yield from (
                    Typed(row[question], row[worker], row[text]) for row in rows if row[text]
                )
