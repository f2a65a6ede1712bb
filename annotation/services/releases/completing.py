"""A release's second download: its KNP files, completed by the built-in resolver."""

import json
from collections import defaultdict
from zipfile import ZipFile

from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotation.models import Job, Release
from annotation.selectors.decisions import Status
from annotation.selectors.exports import SPLITS
from annotation.selectors.questions import question_name
from annotation.selectors.releases import is_completed
from annotation.services.jobs import lifecycle
from annotation.services.releases.archives import draft_of, new_archive
from annotation.services.voting import places
from nlp.formats.knp.completion import MODEL_FEATURE, Slot
from nlp.formats.knp.writer import file_id
from nlp.versions import VERSION

COPIED = ("release.json", "labelled.csv", *(f"id/{split}.id" for split in ("all", *SPLITS)))


def request_completion(*, release: Release) -> Job:
    """Queue the job that writes the completed files, unless they are written or on their way."""
    with places.locked(release.campaign_id) as campaign:
        release.refresh_from_db()
        if not release.sha256:
            raise ValidationError(_("This release is not written yet."))
        earlier = release.completion
        if earlier and (not earlier.finished or is_completed(release)):
            return earlier
        job = release.completion = lifecycle.queue(campaign=campaign, kind=Job.Kind.COMPLETE)
        release.save(update_fields=["completion"])
        return job


def write_completion(job: Job) -> None:
    """The job. It reads the release's own archive, so the labels are the published ones."""
    from nlp.resolver.completion import complete  # loads ONNX Runtime

    release = job.completed_release
    path = release.completed_path
    with draft_of(path, job) as draft:
        with ZipFile(release.path) as source, new_archive(draft, path.stem) as archive:

            def read(name: str) -> str:
                return source.read(f"{release.name}/{name}").decode()

            names, empty = read("id/all.id").split(), _empty_slots(release, source)
            documents = ((read(f"knp/{name}.knp"), empty[name]) for name in names)
            for done, (name, knp) in enumerate(zip(names, complete(documents), strict=True)):
                archive.add(f"knp/{name}.knp", knp)
                job.progress = done / len(names)
            for name in COPIED:
                archive.add(name, read(name))
            about = {"release": release, "version": VERSION, "feature": MODEL_FEATURE}
            archive.add("README.md", render_to_string("release/completed.md", about))
            archive.add("RELEASE.md", read("README.md"))
        with transaction.atomic():
            lifecycle.finish(job)
            draft.replace(path)


def _empty_slots(release: Release, source: ZipFile) -> dict[str, list[Slot]]:
    """By KNP file, the predicates and cases that the release says have no such argument."""
    with source.open(f"{release.name}/questions.jsonl") as lines:
        empty = {
            record["id"]: file_id(record["document"])
            for record in map(json.loads, lines)
            if record["status"] == Status.NONE
        }
    slots = defaultdict(list)
    for pk, phrase, case in release.campaign.questions.values_list("id", "phrase", "case"):
        if file := empty.get(question_name(pk)):
            slots[file].append((phrase, case))
    return slots
