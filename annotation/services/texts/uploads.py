"""Keeping a manager's files and queueing their import."""

import errno
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign, Job, Upload
from annotation.services.jobs import lifecycle
from annotation.services.texts.selection import refresh_asked
from annotation.services.voting import places
from nlp.formats.files.archives import folder_members


def upload_files(
    *,
    campaign: Campaign,
    files: Iterable[tuple[str, IO[bytes] | Path]],
    expert: bool = False,
    opens_campaign: bool = False,
    **options: Any,
) -> Upload:
    """`options` are those of IntakeOptions that the campaign does not set."""
    upload = Upload(campaign=campaign, files=[], expert=expert, opens_campaign=opens_campaign)
    upload.options = options | _campaign_options(campaign)
    try:
        upload.folder.mkdir()
        for position, (name, content) in enumerate(files):
            _copy(content, upload.folder / str(position))
            upload.files.append(name)
        with transaction.atomic():
            upload.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.IMPORT)
            upload.save()
    except BaseException as error:
        shutil.rmtree(upload.folder, ignore_errors=True)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = _("The server's disk has no room for these files. Make room, then try again.")
            raise ValidationError(message) from error
        raise
    return upload


def import_again(*, upload: Upload, expert: bool | None = None, **options: Any) -> None:
    """Read the same files with other options, and with the campaign's present settings."""
    with places.locked(upload.campaign_id) as campaign:
        _withdraw(campaign, upload)
        upload.expert = upload.expert if expert is None else expert
        upload.options |= options | _campaign_options(campaign)
        upload.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.IMPORT)
        upload.save()


def remove_upload(*, upload: Upload) -> None:
    with places.locked(upload.campaign_id) as campaign:
        _withdraw(campaign, upload)
        upload.delete()
    shutil.rmtree(upload.folder, ignore_errors=True)


def _copy(content: IO[bytes] | Path, target: Path) -> None:
    if not isinstance(content, Path):
        with target.open("wb") as copy:
            shutil.copyfileobj(content, copy)
    elif content.is_dir():
        for inner, _size, _open in folder_members(content, content.name):
            (target / inner).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(content / inner, target / inner)
        target.mkdir(exist_ok=True)
    else:
        with content.open("rb") as stream:
            _copy(stream, target)


def _withdraw(campaign: Campaign, upload: Upload) -> None:
    upload.refresh_from_db()
    if not upload.job.finished:
        raise ValidationError(_("These files are still being read. Wait until that ends."))
    if campaign.questions.filter(document__upload=upload, started=True).exists():
        raise ValidationError(
            _("Workers have seen these questions, so they cannot change. Exclude them instead.")
        )
    upload.ready, upload.report = False, None
    upload.save()
    refresh_asked(campaign)


def _campaign_options(campaign: Campaign) -> dict[str, Any]:
    return {
        "sentences": campaign.sentences,
        "cases": campaign.cases,
        "following": campaign.following,
    }
