"""Publishing a numbered release, and deleting one."""

import hashlib
import json
from collections import Counter, deque
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Job, Release, Vote
from annotation.models.releases import LONGEST_LICENCE
from annotation.selectors import exports, vote_exports
from annotation.selectors.decisions import Status, decided_questions
from annotation.selectors.quality import workers_alpha
from annotation.selectors.snapshot import snapshot
from annotation.selectors.study import people_who_answered, study_facts
from annotation.services.jobs import lifecycle
from annotation.services.releases.archives import Archive, draft_of, new_archive
from annotation.services.releases.cards import SPLIT_FILES, Contents, data_card
from annotation.services.voting import places
from annotation.services.voting.screening import assess
from nlp.analysis.weights import fingerprint
from nlp.cores import map_in_order
from nlp.document import CASES
from nlp.formats.knp.writer import file_id
from nlp.formats.tables.csv_export import BOM, csv_line, csv_lines
from nlp.formats.tagged import Tagged, in_both_formats
from nlp.versions import VERSION

FORMAT = 2
SECONDS_ALONE = 1.0  # of making KNP and CoNLL-U; other processes load no analyser, so start early
RECORDED_SETTINGS = (
    *("name", "rule", "quota", "set_size", "sentences", "following", "sample_size", "seed"),
    *("quality_control", "pass_mark", "shared_network", "simulation"),
)
# Votes on checks stay out, since they would give the checks away.
VOTE_FILES = {
    Vote.Standing.COUNTED.value: "votes.csv",
    Vote.Standing.SPARE.value: "uncounted-votes.csv",
    Vote.Standing.WITHDRAWN.value: "uncounted-votes.csv",
}


def publish(*, campaign: Campaign, user: User | None, licence: str = "") -> Release:
    """Number the next release, and queue the job that writes it. One under way is returned."""
    if len(licence) > LONGEST_LICENCE:
        message = _("A licence has at most %(limit)s characters. Give its name and a link.")
        raise ValidationError(message % {"limit": f"{LONGEST_LICENCE:,}"})
    campaign = Campaign.objects.get(id=campaign.id)
    if not decided_questions(campaign).filter(status=Status.ACCEPTED).exists():
        raise ValidationError(
            _("No label is accepted yet. Wait for more votes, or lower the threshold.")
        )
    with places.locked(campaign.id) as campaign:
        campaign.releases.filter(job__state=Job.State.FAILED).delete()
        if underway := campaign.releases.filter(sha256="").first():
            return underway
        number = _last_number(campaign) + 1
        campaign.events.create(
            user=user, action=Event.Action.PUBLISHED, details={"release": number}
        )
        return campaign.releases.create(
            number=number,
            job=lifecycle.queue(campaign=campaign, kind=Job.Kind.RELEASE),
            campaign_settings={
                "threshold": campaign.threshold,
                "confidence": campaign.confidence,
                "licence": licence.strip(),
            },
        )


def write_release(job: Job) -> None:
    """The job that writes a release's archive, from one snapshot of the campaign."""
    release = job.release
    assess(release.campaign_id)  # so that no label rests on a worker who is about to be stopped
    with draft_of(release.path, job) as draft:
        with snapshot(), new_archive(draft, release.name) as archive:
            _fill(archive, release, job)
        with draft.open("rb") as written:
            release.sha256 = hashlib.file_digest(written, "sha256").hexdigest()
        release.size = draft.stat().st_size
        with transaction.atomic():
            lifecycle.finish(job)
            release.save(update_fields=["campaign_settings", "counts", "sha256", "size"])
            draft.replace(release.path)


def delete_release(*, release: Release, user: User | None) -> None:
    """Delete a release with its files and its public page. Its number is not used again."""
    with places.locked(release.campaign_id) as campaign:
        if models := list(campaign.trained_models.filter(release=release)):
            message = _("These models were trained on it: %(models)s. Remove them first.")
            raise ValidationError(message % {"models": ", ".join(map(str, models))})
        current = campaign.releases.filter(id=release.id).first()
        if current is None:
            return
        current.delete()
        # A job that is writing one of its files stops when it finds its row gone.
        campaign.jobs.filter(id__in=[current.job_id, current.completion_id]).delete()
        details = {"release": release.number}
        campaign.events.create(user=user, action=Event.Action.UNPUBLISHED, details=details)
    release.path.unlink(missing_ok=True)
    release.completed_path.unlink(missing_ok=True)


def _last_number(campaign: Campaign) -> int:
    """The highest number that a release has had, also if it was deleted since."""
    deletions = campaign.events.filter(action=Event.Action.UNPUBLISHED)
    kept = campaign.releases.aggregate(last=Max("number", default=0))["last"]
    return int(max([kept, *(event.details["release"] for event in deletions)]))


def _fill(archive: Archive, release: Release, job: Job) -> None:
    """Write every file, and note the settings and counts in `release`."""
    campaign = Campaign.objects.get(id=release.campaign_id)
    campaign.threshold = release.campaign_settings["threshold"]
    campaign.confidence = release.campaign_settings["confidence"]
    contents = _write_corpus(archive, campaign, job)
    release.counts = _counts(campaign, contents)
    release.campaign_settings |= {name: getattr(campaign, name) for name in RECORDED_SETTINGS}
    release.campaign_settings["cases"] = [case for case in CASES if case in contents.cases]
    manifest = {
        "format": FORMAT,
        "darega": VERSION,
        "analyser": fingerprint(),
        "number": release.number,
        "settings": release.campaign_settings,
        "counts": release.counts,
        "study": study_facts(campaign),
    }
    archive.add("release.json", json.dumps(manifest, ensure_ascii=False, indent=2))
    archive.add("README.md", data_card(release, manifest, contents))


def _write_corpus(archive: Archive, campaign: Campaign, job: Job) -> Contents:
    """Write the files of documents, questions and votes, reading the campaign once."""
    is_weighted = campaign.rule != Campaign.Rule.THRESHOLD
    archive.append(BOM + csv_line(*exports.LABELLED_COLUMNS), "labelled.csv")
    archive.append(BOM + csv_line(*vote_exports.VOTE_COLUMNS), *dict.fromkeys(VOTE_FILES.values()))
    archive.append("", *(f"id/{split}.id" for split in ("all", *exports.SPLITS)))
    if is_weighted:
        archive.append(BOM + csv_line(*vote_exports.OPTION_COLUMNS), "options.csv")
    contents = Contents(counts=Counter(), cases=set(), splits=set(), columns={})
    documents = exports.exported_documents(campaign).count()
    for batch, texts in _batches_with_texts(campaign):
        for labelled, (knp, conllu) in zip(batch, texts, strict=True):
            _write_document(archive, labelled, knp, conllu)
            contents.note(labelled)
        archive.append(csv_lines(exports.labelled_rows(batch)), "labelled.csv")
        _write_votes(archive, batch, campaign.source)
        if is_weighted:
            archive.append("".join(vote_exports.option_rows(batch)), "options.csv")
        job.progress = 0.85 * contents.counts["documents"] / documents
    return contents


def _batches_with_texts(
    campaign: Campaign,
) -> Iterator[tuple[list[exports.Labelled], list[tuple[str, str]]]]:
    """Each batch with its documents' KNP and CoNLL-U.

    Those take much of the time and need no database, so in a large campaign other cores help.
    """
    waiting: deque[list[exports.Labelled]] = deque()

    def tasks() -> Iterator[list[Tagged]]:
        for batch in exports.labelled_batches(campaign, knp=True):
            waiting.append(batch)
            yield list(map(exports.tagged, batch))

    for texts in map_in_order(in_both_formats, tasks(), seconds_alone=SECONDS_ALONE):
        yield waiting.popleft(), texts


def _write_document(archive: Archive, labelled: exports.Labelled, knp: str, conllu: str) -> None:
    name, split = file_id(labelled.document.name), exports.split_of(labelled.document)
    archive.add(f"knp/{name}.knp", knp)
    archive.append(f"{name}\n", "id/all.id", f"id/{split}.id")
    archive.append(exports.document_line(labelled.document), "documents.jsonl")
    archive.append(conllu, "corpus.conllu")
    if lines := exports.question_lines_of(labelled):
        archive.append("".join(lines), "questions.jsonl", SPLIT_FILES[split].path)


def _write_votes(archive: Archive, batch: list[exports.Labelled], source: str) -> None:
    votes: dict[str, list[str]] = {standing: [] for standing in VOTE_FILES}
    for standing, line in vote_exports.vote_rows(batch, VOTE_FILES, source):
        votes[standing].append(line)
    for standing, lines in votes.items():
        archive.append("".join(lines), VOTE_FILES[standing])


def _counts(campaign: Campaign, contents: Contents) -> dict[str, Any]:
    names = ("documents", "questions", "votes", "reviewed", "assisted", *Status.values)
    return {name: contents.counts[name] for name in names} | {
        "workers": people_who_answered(campaign),
        "alpha": workers_alpha(campaign),
    }
