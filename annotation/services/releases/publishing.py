"""Publishing a numbered release."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Job, Release
from annotation.selectors import exports
from annotation.selectors.decisions import Status, status_counts
from annotation.selectors.progress import progress_of
from annotation.selectors.quality import workers_alpha
from annotation.selectors.snapshot import snapshot
from annotation.services.jobs import lifecycle
from annotation.services.voting import places
from annotation.services.voting.screening import assess
from nlp.formats.knp.writer import file_id
from nlp.formats.tables.csv_export import BOM

RECORDED_SETTINGS = (
    *("name", "rule", "quota", "set_size", "sentences", "following", "cases"),
    *("sample_size", "seed", "quality_control", "pass_mark", "simulation"),
)


def publish(*, campaign: Campaign, user: User | None) -> Release:
    with places.locked(campaign.id) as campaign:
        campaign.releases.filter(job__state=Job.State.FAILED).delete()
        if underway := campaign.releases.filter(sha256="").first():
            return underway
        if not status_counts(campaign)[Status.ACCEPTED]:
            raise ValidationError(
                _("No label is accepted yet. Wait for more votes, or lower the threshold.")
            )
        number = campaign.releases.aggregate(last=Max("number", default=0))["last"] + 1
        campaign.events.create(
            user=user, action=Event.Action.PUBLISHED, details={"release": number}
        )
        return campaign.releases.create(
            number=number,
            job=lifecycle.queue(campaign=campaign, kind=Job.Kind.RELEASE),
            campaign_settings={"threshold": campaign.threshold, "confidence": campaign.confidence},
        )


def write_release(job: Job) -> None:
    release = job.release
    assess(release.campaign_id)  # so that no label rests on a worker who is about to be stopped
    for leftover in release.path.parent.glob(f"{release.name}.*.part"):
        leftover.unlink()
    draft = release.path.with_suffix(f".{job.attempt}.part")
    try:
        with snapshot():
            campaign = Campaign.objects.get(id=release.campaign_id)
            for name, value in release.campaign_settings.items():
                setattr(campaign, name, value)
            release.campaign_settings |= {
                name: getattr(campaign, name) for name in RECORDED_SETTINGS
            }
            release.counts = _counts(campaign)
            _write_archive(draft, release.name, _files(campaign, release, job))
        with draft.open("rb") as archive:
            release.sha256 = hashlib.file_digest(archive, "sha256").hexdigest()
            os.fsync(archive)
        release.size = draft.stat().st_size
        with transaction.atomic():
            lifecycle.finish(job)
            release.save(update_fields=["campaign_settings", "counts", "sha256", "size"])
            draft.replace(release.path)
    finally:
        draft.unlink(missing_ok=True)


def _counts(campaign: Campaign) -> dict[str, Any]:
    progress = progress_of(campaign)
    totals = {
        name: getattr(progress, name) for name in ("documents", "questions", "votes", "workers")
    }
    totals["reviewed"] = campaign.questions.filter(asked=True, review__isnull=False).count()
    totals["alpha"] = workers_alpha(campaign)
    return totals | {status.value: count for status, count in status_counts(campaign).items()}


def _files(campaign: Campaign, release: Release, job: Job) -> Iterator[tuple[str, Iterable[str]]]:
    card = {"release": release, "campaign": campaign, "date": timezone.localdate()}
    yield "README.md", [render_to_string("release/card.md", card)]
    manifest = {
        "format": 1,
        "number": release.number,
        "settings": release.campaign_settings,
        "counts": release.counts,
    }
    yield "release.json", [json.dumps(manifest, ensure_ascii=False, indent=2)]
    yield "questions.jsonl", exports.question_lines(campaign)
    job.progress = 0.2
    yield "labelled.csv", chain([BOM], exports.labelled_predicates(campaign))
    yield "votes.csv", chain([BOM], exports.counted_votes(campaign))
    yield "uncounted-votes.csv", chain([BOM], exports.spare_and_withdrawn_votes(campaign))
    ids: dict[str, list[str]] = {split: [] for split in ("all", *exports.SPLITS)}
    for done, (document, knp) in enumerate(exports.knp_documents(campaign)):
        job.progress = 0.6 + 0.4 * done / release.counts["documents"]
        name = file_id(document.name)
        yield f"knp/{name}.knp", [knp]
        ids["all"].append(f"{name}\n")
        ids[exports.split_of(document)].append(f"{name}\n")
    for split, lines in ids.items():
        yield f"id/{split}.id", lines


def _write_archive(path: Path, folder: str, files: Iterable[tuple[str, Iterable[str]]]) -> None:
    sums = []
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, chunks in files:
            checksum = hashlib.sha256()
            with archive.open(f"{folder}/{name}", "w", force_zip64=True) as member:
                for chunk in map(str.encode, chunks):
                    checksum.update(chunk)
                    member.write(chunk)
            sums.append(f"{checksum.hexdigest()}  {name}\n")
        archive.writestr(f"{folder}/SHA256SUMS", "".join(sums))
