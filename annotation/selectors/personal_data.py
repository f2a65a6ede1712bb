"""What a campaign holds about its workers as people, and which files hold it too.

That is their marketplace ids, the digests of their network addresses, and what they typed.
"""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Min, Q, QuerySet
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _

from annotation.config import home
from annotation.models import Campaign, Claim, Event, PaidLink, Release, Vote, VoteSet, Worker
from annotation.models.votes import pseudonym
from annotation.selectors.claims import ERASED, result_files, verdicts_of, workers_by_id
from annotation.selectors.releases import typed_text_in, written_releases


class Subject(NamedTuple):
    """Whose data is meant: one person, or everyone in the campaign."""

    campaign: Campaign
    worker_ids: set[int] | None = None  # None for everyone
    marketplace_ids: set[str] = set()

    @property
    def is_everyone(self) -> bool:
        return self.worker_ids is None

    @property
    def pseudonyms(self) -> list[str]:
        return list(map(pseudonym, sorted(self.worker_ids or ())))

    def workers(self) -> QuerySet[Worker]:
        workers = self.campaign.workers.all()
        return workers if self.is_everyone else workers.filter(id__in=self.worker_ids)

    def sets(self) -> QuerySet[VoteSet]:
        sets = self.campaign.sets.all()
        return sets if self.is_everyone else sets.filter(worker__in=self.worker_ids)

    def typed_votes(self) -> QuerySet[Vote]:
        return Vote.objects.filter(worker__in=self.workers()).exclude(other_text="")

    def claims(self) -> QuerySet[Claim]:
        """The rows of result files that hold one of their ids."""
        claims = Claim.objects.filter(holds("marketplace_id"), file__campaign=self.campaign)
        return (
            claims if self.is_everyone else claims.filter(marketplace_id__in=self.marketplace_ids)
        )

    def participant_links(self) -> QuerySet[PaidLink]:
        links = self.campaign.paid_links.filter(holds("participant"))
        return links if self.is_everyone else links.filter(participant__in=self.marketplace_ids)

    def addresses(self) -> set[str]:
        return {
            address
            for rows in (self.sets(), self.workers())
            for address in rows.filter(holds("address")).values_list("address", flat=True)
        }


class Holdings(NamedTuple):
    """How much the database holds, and the files that Darega knows to hold some of it."""

    marketplace_ids: int
    addresses: int
    typed_answers: int
    releases: list[Release]
    copies: list[str]

    @property
    def in_database(self) -> int:
        return self.marketplace_ids + self.addresses + self.typed_answers


def holds(field: str) -> Q:
    """The rows whose field is neither empty nor erased."""
    return ~Q(**{field: ""}) & ~Q(**{f"{field}__startswith": ERASED})


def person_named(campaign: Campaign, name: str) -> Subject:
    """The person with this pseudonym or marketplace id, with all their workers and ids."""
    name, workers_of = name.strip(), _workers_of_ids(campaign)
    number = re.fullmatch(r"w([0-9]{1,18})", name)
    if name in workers_of:
        named, ids = workers_of[name], {name}
    elif number and campaign.workers.filter(id=number[1]).exists():
        named, ids = {int(number[1])}, set()
    else:
        raise ValidationError(
            _("No worker of this campaign has that pseudonym (such as w7) or marketplace id.")
        )
    people = campaign.workers.filter(id__in=named).values("person")
    aliases = campaign.workers.filter(person__in=people).values_list("id", flat=True)
    worker_ids = named.union(aliases)
    ids |= {marketplace_id for marketplace_id, own in workers_of.items() if own & worker_ids}
    return Subject(campaign, worker_ids, ids)


def holdings_of(subject: Subject) -> Holdings:
    ids = {
        *subject.claims().values_list("marketplace_id", flat=True),
        *subject.participant_links().values_list("participant", flat=True),
    }
    names = set(subject.pseudonyms)
    releases = [
        release
        for release in written_releases(subject.campaign).order_by("number")
        if any(subject.is_everyone or typed.worker in names for typed in typed_text_in(release))
    ]
    held = Holdings(len(ids), len(subject.addresses()), subject.typed_votes().count(), releases, [])
    first = _first_held(subject)
    last = timezone.now() if held.in_database or releases else _last_held(subject)
    # A backup that was written twice to one place is what it was last.
    latest = {place: made for made, place in _copies()}
    return held._replace(copies=[place for place, made in latest.items() if first <= made <= last])


def _workers_of_ids(campaign: Campaign) -> dict[str, set[int]]:
    """Every marketplace id that the campaign holds, with the workers who are known to have it."""
    workers_of = workers_by_id(verdicts_of(campaign), result_files(campaign))
    proven = set[int]().union(*workers_of.values())
    participants = campaign.paid_links.exclude(participant="")
    claims = Claim.objects.filter(file__campaign=campaign).exclude(marketplace_id="")
    # Without a valid code, an id leads to a worker only through its link.
    for marketplace_id, worker_id in (
        *participants.values_list("participant", "sets__worker"),
        *claims.values_list("marketplace_id", "link__sets__worker"),
    ):
        own = workers_of.setdefault(marketplace_id, set())
        if worker_id and worker_id not in proven:
            own.add(worker_id)
    return workers_of


def _copies() -> Iterator[tuple[datetime, str]]:
    """When and where the database was copied: before each upgrade, and by each backup."""
    for path in sorted(Path(settings.HOME, home.BEFORE_UPGRADE).glob("*")):
        yield datetime.fromtimestamp(path.stat().st_mtime, UTC), str(path)
    log = Path(settings.HOME, home.BACKUP_LOG)
    for line in log.read_text(encoding="utf-8").split("\n") if log.exists() else ():
        written, _, place = line.partition("\t")
        if place and (made := parse_datetime(written)):
            if not Path(place).is_absolute():  # it went down a pipe
                yield made, f"{place}, {timezone.localtime(made):%Y-%m-%d %H:%M}"
            elif os.path.exists(place):  # noqa: PTH110  (Path raises in a folder that is not ours)
                yield made, place


def _first_held(subject: Subject) -> datetime:
    first = subject.sets().aggregate(first=Min("started"))["first"]
    return first or subject.campaign.created


def _last_held(subject: Subject) -> datetime:
    """When the subject's data was last erased, or a release deleted that may have held it."""
    whose = [{}, *([] if subject.is_everyone else [{"worker": ", ".join(subject.pseudonyms)}])]
    events = subject.campaign.events
    erasures = [
        event for event in events.filter(action=Event.Action.ERASED) if event.details in whose
    ]
    if not erasures:
        return timezone.now()
    return max(
        event.created for event in (*erasures, *events.filter(action=Event.Action.UNPUBLISHED))
    )
