"""Turning an upload's files into documents and questions."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

from django.db import transaction

from annotation.models import Campaign, Document, Job, Question, Upload
from annotation.models.tokens import digest
from annotation.selectors.tallies import Facts, answer_as_check, first_quota
from annotation.services.campaigns import set_state
from annotation.services.jobs import lifecycle
from annotation.services.texts.selection import refresh_asked
from annotation.services.voting import places
from annotation.services.voting.checks import stock_checks
from nlp.intake import Entry, FileReport, IntakeOptions, Source, intake
from nlp.intake.experts import with_answers
from nlp.intake.report import ALREADY_IMPORTED, Report
from nlp.problems import Problem
from nlp.questions import records
from nlp.questions.experts import ExpertAnswer

BATCH = 100  # documents a transaction, few enough that votes hardly wait for the database


class Item(NamedTuple):
    entry: Entry
    answers: list[ExpertAnswer] | None = None


def run_import(job: Job) -> None:
    upload, report = job.upload, Report()
    _discard_unfinished(job)
    for entries in _batches(job, upload, report):
        with transaction.atomic():
            lifecycle.confirm(job)
            _store(upload, _new_entries(upload.campaign, entries, report))
    report.close()
    stock_checks(job.campaign_id)
    with places.locked(job.campaign_id) as campaign:
        lifecycle.finish(job)
        upload.ready, upload.report = True, asdict(report)
        upload.save()
        campaign.questions.filter(document__upload=upload).update(quota=first_quota(campaign))
        refresh_asked(campaign)
        if upload.opens_campaign and report.questions and campaign.state == Campaign.State.DRAFT:
            set_state(campaign=campaign, user=None, state=Campaign.State.OPEN)
            if campaign.simulation:
                lifecycle.queue(campaign=campaign, kind=Job.Kind.SIMULATE)


def _discard_unfinished(job: Job) -> None:
    """A campaign has one import at a time: these are leftovers, and would pass for duplicates."""
    leftovers = job.campaign.documents.filter(upload__ready=False)
    while ids := list(leftovers.values_list("id", flat=True)[:BATCH]):
        with transaction.atomic():
            lifecycle.confirm(job)
            Document.objects.filter(id__in=ids).delete()


def _batches(job: Job, upload: Upload, report: Report) -> Iterator[list[Item]]:
    def note_progress(fraction: float) -> None:
        job.progress = fraction

    sources = [Source(upload.folder / str(n), name) for n, name in enumerate(upload.files)]
    options = IntakeOptions(**upload.options | {"cases": tuple(upload.options["cases"])})
    reanalysis = options if (upload.campaign.simulation or {}).get("from_text") else None
    taken_ids = upload.campaign.documents.values_list("name", flat=True)
    batch = []
    for found in intake(sources, options, progress=note_progress, taken_ids=taken_ids):
        item = (
            with_answers(found, reanalysis) if upload.expert and isinstance(found, Entry) else found
        )
        if isinstance(item, Problem | FileReport):
            report.add(item)
        else:
            batch.append(Item(item) if isinstance(item, Entry) else Item(*item))
        if len(batch) == BATCH:
            yield batch
            batch = []
    yield batch


def _new_entries(campaign: Campaign, items: list[Item], report: Report) -> dict[str, Item]:
    """The items whose text the campaign lacks, by digest."""
    new = {digest(item.entry.text): item for item in items}
    known = campaign.documents.filter(text_digest__in=new).values_list("text_digest", flat=True)
    repeated = set(known)
    for text_digest, (entry, _) in new.items():
        if text_digest in repeated:
            report.add(Problem(ALREADY_IMPORTED, {}, entry.file, entry.line))
        else:
            report.add(entry)
    return {text_digest: item for text_digest, item in new.items() if text_digest not in repeated}


def _store(upload: Upload, items: dict[str, Item]) -> None:
    documents = Document.objects.bulk_create(
        Document(
            campaign=upload.campaign,
            upload=upload,
            name=entry.id,
            text=entry.text,
            text_digest=text_digest,
            knp=entry.knp,
        )
        for text_digest, (entry, _) in items.items()
    )
    Question.objects.bulk_create(
        _row(document, question, answers[number] if answers else None)
        for document, (entry, answers) in zip(documents, items.values(), strict=True)
        for number, question in enumerate(entry.questions)
    )


def _row(document: Document, question: records.Question, answer: ExpertAnswer | None) -> Question:
    facts = Facts([option.kind for option in question.options], expert=list(answer or ()))
    right = answer_as_check(document.campaign, facts)
    return Question.from_record(document, question, expert=answer, check_answer=right)
