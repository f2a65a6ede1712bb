"""Keep a manager's files and queue their import; read them again, cancel that, or remove them."""

import errno
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Job, Upload
from annotation.selectors.uploads import only_in, seen_by_workers
from annotation.services.jobs import lifecycle
from annotation.services.texts import removal
from annotation.services.texts.selection import refresh_asked_in_turns
from annotation.services.voting import places
from nlp.formats.files.archives import Member, folder_members
from nlp.intake.reading import sort_out
from nlp.intake.records import READING_OPTIONS
from nlp.problems import storable

NAMES_IN_LOG = 3


def upload_files(
    *,
    campaign: Campaign,
    files: Iterable[tuple[str, IO[bytes] | Path | bytes]],
    user: User | None = None,
    expert: bool = False,
    opens_campaign: bool = False,
    **options: Any,
) -> Upload:
    """Store the files, or folders, and queue their import.

    `options` are those of IntakeOptions that the campaign does not set.
    """
    upload = Upload(campaign=campaign, files=[], expert=expert, opens_campaign=opens_campaign)
    upload.options = options | _campaign_options(campaign)
    try:
        upload.folder.mkdir()
        for name, content in files:
            _copy(content, upload.folder / str(len(upload.files)))
            upload.files.append(_distinct(name, upload.files))
        with transaction.atomic():
            upload.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.IMPORT)
            upload.save()
            _log(upload, user, Event.Action.UPLOADED)
    except BaseException as error:
        shutil.rmtree(upload.folder, ignore_errors=True)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = _("The server's disk has no room for these files. Make room, then try again.")
            raise ValidationError(message) from error
        raise
    return upload


def import_again(
    *,
    upload: Upload,
    user: User | None = None,
    file: str | None = None,
    expert: bool | None = None,
    **options: Any,
) -> None:
    """Queue another reading of the same files, with the campaign's present settings.

    `options` replace those that the upload has for all its files, or for `file` alone.
    """
    _refuse_if_seen(upload, whole=True)
    with places.locked(upload.campaign_id) as campaign:
        _refuse_if_unfinished(upload)
        if file is not None:
            options = {"per_file": _with_options_for(upload, file, options)}
        upload.expert = upload.expert if expert is None else expert
        upload.options |= options | _campaign_options(campaign)
        upload.job = lifecycle.queue(campaign=campaign, kind=Job.Kind.IMPORT)
        upload.save()
        _log(upload, user, Event.Action.REREAD)


def cancel_import(*, upload: Upload, user: User | None = None) -> None:
    """Stop an import, and remove all that it has added.

    Files that were never read to the end go too. Others can be read again.
    """
    with places.locked(upload.campaign_id):
        upload.refresh_from_db()
        if upload.job.finished:
            raise ValidationError(_("These files have been read already. Remove them instead."))
        lifecycle.cancel(upload.job)
        _log(upload, user, Event.Action.CANCELLED_IMPORT)
    if upload.report is None:
        _remove(upload)
    elif not upload.ready:
        removal.forget_repeats(upload)
        removal.remove_documents(upload, upload.documents.all(), with_reviews=False)
        refresh_asked_in_turns(upload.campaign_id)


def prepare_removal(*, upload: Upload) -> None:
    """Refuse if the upload cannot be removed; else make sure that `removal_of` tells the truth."""
    _refuse_if_unfinished(upload)
    removal.find_unrecorded_repeats(upload.campaign)
    _refuse_if_seen(upload, whole=False)


def remove_upload(*, upload: Upload, user: User | None = None) -> None:
    """Delete the files, and the documents that no other upload holds, with their reviews."""
    prepare_removal(upload=upload)
    _remove(upload)
    _log(upload, user, Event.Action.REMOVED_UPLOAD)


def _remove(upload: Upload) -> None:
    removal.forget_repeats(upload)
    removal.remove_documents(upload, upload.documents.all(), with_reviews=True)
    with places.locked(upload.campaign_id):
        is_empty = not upload.documents.exists()
        if is_empty:
            Upload.objects.filter(id=upload.id).delete()
    refresh_asked_in_turns(upload.campaign_id)
    if not is_empty:
        raise ValidationError(
            _("Workers were given some of these documents just now. Those stay; the rest are gone.")
        )
    shutil.rmtree(upload.folder, ignore_errors=True)


def _refuse_if_unfinished(upload: Upload) -> None:
    upload.refresh_from_db()
    if not upload.job.finished:
        raise ValidationError(_("These files are still being read. Cancel that, or wait for it."))


def _refuse_if_seen(upload: Upload, *, whole: bool) -> None:
    """Refuse if workers have seen one of its documents, or of those that it alone holds."""
    if seen_by_workers(upload.campaign, upload.documents.all() if whole else only_in(upload)):
        raise ValidationError(
            _("Workers have seen these questions, so they cannot change. Exclude them instead.")
        )


def _with_options_for(upload: Upload, file: str, options: dict[str, Any]) -> dict[str, Any]:
    """The upload's options for single files, with these added to this file's."""
    if file not in [line["file"] for line in (upload.report or {}).get("files", ())]:
        raise ValidationError(_("The report has no file named “%(file)s”.") % {"file": file})
    if not options.keys() <= set(READING_OPTIONS):
        raise ValidationError(_("The analyser can only be chosen for all the files."))
    per_file: dict[str, Any] = upload.options.get("per_file", {})
    return per_file | {file: per_file.get(file, {}) | options}


def _distinct(name: str, taken: list[str]) -> str:
    """The name, numbered if another file has it, so that each gets its own line in the report."""
    name = storable(name)
    return f"({len(taken) + 1})/{name}" if name in taken else name


def _copy(content: IO[bytes] | Path | bytes, target: Path) -> None:
    if isinstance(content, bytes):
        target.write_bytes(content)
    elif not isinstance(content, Path):
        with target.open("wb") as copy:
            shutil.copyfileobj(content, copy)
    elif content.is_dir():
        _copy_folder(content, target)
    else:
        with content.open("rb") as stream:
            _copy(stream, target)


def _copy_folder(folder: Path, target: Path) -> None:
    """A file that will not be read is stored empty, so that the report can still count it."""
    target.mkdir()
    members = folder_members(folder, folder.name)
    for member, sorted_out in zip(members, sort_out(members, "."), strict=True):
        path = target / member.name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        if isinstance(sorted_out, Member) and member.size:
            with member.open() as stream:
                _copy(stream, path)


def _campaign_options(campaign: Campaign) -> dict[str, Any]:
    return {
        "sentences": campaign.sentences,
        "cut_dialogues": campaign.cuts_dialogues,
        "cases": campaign.cases,
        "following": campaign.following,
        "neutral_names": not campaign.keep_speaker_names,
    }


def _log(upload: Upload, user: User | None, action: Event.Action) -> None:
    names = ", ".join(upload.files[:NAMES_IN_LOG])
    if len(upload.files) > NAMES_IN_LOG:
        names += f" … ({len(upload.files)})"
    upload.campaign.events.create(user=user, action=action, details={"files": names})
