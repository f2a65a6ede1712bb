"""The import job, which turns an upload's files into documents and questions."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import NamedTuple

from django.db.models import Max, QuerySet

from annotation.models import Campaign, Document, Job, Question, Upload, sql
from annotation.models.tokens import digest
from annotation.selectors.tallies import Facts, answer_as_check, first_quota
from annotation.selectors.uploads import only_in, reviewed, seen_by_workers, sources_of
from annotation.services.campaigns import set_state
from annotation.services.jobs import lifecycle
from annotation.services.texts import removal
from annotation.services.texts.carrying import remember_exclusions, restore_exclusions
from annotation.services.texts.selection import refresh_asked
from annotation.services.voting import places
from annotation.services.voting.checks import stock_checks
from nlp.intake import Entry, FileReport, IntakeOptions, Note, intake
from nlp.intake.experts import with_answers
from nlp.intake.report import ALREADY_IMPORTED, Report
from nlp.problems import Problem, gettext_noop
from nlp.questions import records
from nlp.questions.experts import ExpertAnswer

KEPT = gettext_noop("Documents that hold answers, and so stay as they were read before: %(count)s.")

# What one transaction stores: so little that votes hardly wait for the database.
BATCH = 100
BATCH_QUESTIONS = 500


class Item(NamedTuple):
    entry: Entry
    answers: list[ExpertAnswer] | None = None  # one for each question, in an expert upload


Read = Item | Problem | FileReport


def run_import(job: Job) -> None:
    """Read the job's upload, in place of whatever an earlier reading of it gave."""
    upload, report = job.upload, Report()
    _discard_unfinished(job)
    with _replacing(job, upload) as read:
        last_old_id = upload.documents.aggregate(last=Max("id"))["last"] or 0
        for items in _batches(read, report):
            with places.locked(job.campaign_id) as campaign:
                lifecycle.confirm(job)
                _store(campaign, upload, items, report)
    old = upload.documents.filter(id__lte=last_old_id)
    removal.remove_documents(upload, old, with_reviews=False)
    if kept := old.count():
        report.add(Note(KEPT, {"count": kept}))
    for note in restore_exclusions(upload):
        report.add(note)
    report.close()
    stock_checks(job.campaign_id)
    with places.locked(job.campaign_id) as campaign:
        lifecycle.finish(job)
        upload.ready, upload.report = True, asdict(report)
        upload.save()
        refresh_asked(campaign)
        if upload.opens_campaign and report.questions and campaign.state == Campaign.State.DRAFT:
            set_state(campaign=campaign, user=None, state=Campaign.State.OPEN)
            if campaign.simulation:
                lifecycle.queue(campaign=campaign, kind=Job.Kind.SIMULATE)
    sql.refresh_statistics(Question)


def _discard_unfinished(job: Job) -> None:
    """Remove what other imports left when they failed, which would pass for duplicates."""
    for upload in job.campaign.uploads.filter(ready=False).exclude(job=job):
        removal.forget_repeats(upload)
        removal.remove_documents(upload, upload.documents.all(), with_reviews=False)


@contextmanager
def _replacing(job: Job, upload: Upload) -> Iterator[Iterator[Read]]:
    """Clear the upload, and give what its files hold.

    Files that were read before are first read to their end, into a temporary file, so that a
    reading which fails or is cancelled changes nothing.
    """
    names = job.campaign.documents.values_list("name", flat=True)
    if not upload.ready:
        _clear(job, upload)
        yield _read(job, upload, names)
        return
    removal.find_unrecorded_repeats(job.campaign)
    own = only_in(upload)
    going = own.exclude(id__in=seen_by_workers(job.campaign, own) | reviewed(own))
    lasting = set(names.exclude(id__in=going))
    with TemporaryFile() as spool:
        count = 0
        for count, item in enumerate(_read(job, upload, lasting), 1):
            pickle.dump(item, spool)
            if count % BATCH == 0:
                lifecycle.confirm(job)
        remember_exclusions(upload)
        _clear(job, upload)
        spool.seek(0)
        if lasting.issuperset(names):
            yield (pickle.load(spool) for _ in range(count))
        else:  # a document was worked on meanwhile, and stays with a name that was thought free
            yield _read(job, upload, names)


def _clear(job: Job, upload: Upload) -> None:
    """Hide the upload, and delete what an earlier reading of it gave.

    A document that another upload repeats stays until the new reading has replaced it or not.
    """
    with places.locked(job.campaign_id):
        lifecycle.confirm(job)
        upload.ready = False
        upload.save(update_fields=["ready"])
    removal.forget_repeats(upload)
    for documents in removal.in_batches(upload.documents.all()):
        with places.locked(job.campaign_id) as campaign:
            lifecycle.confirm(job)
            removal.delete_unused(campaign, documents.filter(repeated_in=None))
            Question.objects.filter(document__in=documents).update(asked=False)


def _read(job: Job, upload: Upload, taken_ids: Iterable[str]) -> Iterator[Read]:
    """The upload's documents with their questions, its files' reports, and its problems."""

    def note_progress(fraction: float) -> None:
        job.progress = fraction

    options = IntakeOptions(**upload.options | {"cases": tuple(upload.options["cases"])})
    reanalysis = options if (upload.campaign.simulation or {}).get("from_text") else None
    for found in intake(sources_of(upload), options, progress=note_progress, taken_ids=taken_ids):
        if not isinstance(found, Entry):
            yield found
        elif not upload.expert:
            yield Item(found)
        else:
            answered = with_answers(found, reanalysis)
            yield answered if isinstance(answered, Problem) else Item(*answered)


def _batches(read: Iterable[Read], report: Report) -> Iterator[list[Item]]:
    """The documents, a transaction's worth at a time. All else goes into the report."""
    batch, questions = [], 0
    for item in read:
        if not isinstance(item, Item):
            report.add(item)
            continue
        batch.append(item)
        questions += len(item.entry.questions)
        if len(batch) == BATCH or questions >= BATCH_QUESTIONS:
            yield batch
            batch, questions = [], 0
    yield batch


def _store(campaign: Campaign, upload: Upload, items: list[Item], report: Report) -> None:
    """Store the items whose text the campaign lacks, and count all. Needs the campaign's lock."""
    by_digest = {digest(item.entry.uploaded_text): item for item in items}
    known = campaign.documents.filter(text_digest__in=by_digest)
    replaced = _make_way(campaign, upload, known)
    repeated = set(known.values_list("text_digest", flat=True))
    removal.note_repeats(upload, list(known.exclude(upload=upload).values_list("id", flat=True)))
    new = []
    for text_digest, item in by_digest.items():
        entry = item.entry
        if text_digest in repeated:
            report.add(Problem(ALREADY_IMPORTED, {}, entry.file, entry.line))
        else:
            report.add(entry)
            name = replaced[text_digest].name if text_digest in replaced else entry.id
            new.append((_document(upload, entry, name, text_digest), item))
    Document.objects.bulk_create(document for document, _ in new)
    quota = first_quota(campaign)
    Question.objects.bulk_create(
        _question(campaign, document, question, answers[number] if answers else None, quota)
        for document, (entry, answers) in new
        for number, question in enumerate(entry.questions)
    )
    for document, _ in new:
        if document.text_digest in replaced:
            document.repeated_in.set(replaced[document.text_digest].repeated_in)


class _Replaced(NamedTuple):
    """What a new document keeps of the one that had its text."""

    name: str
    repeated_in: list[int]


def _make_way(
    campaign: Campaign, upload: Upload, known: QuerySet[Document]
) -> dict[str, _Replaced]:
    """Claim the known documents that are out of sight, and delete those that hold no work."""
    hidden = known.filter(upload__ready=False)
    replaced: dict[str, _Replaced] = {}
    for text_digest, name, other in hidden.values_list("text_digest", "name", "repeated_in"):
        replaced.setdefault(text_digest, _Replaced(name, []))
        if other not in (None, upload.id):
            replaced[text_digest].repeated_in.append(other)
    if replaced:
        removal.delete_unused(campaign, hidden)
        hidden.update(upload=upload)
    return replaced


def _document(upload: Upload, entry: Entry, name: str, text_digest: str) -> Document:
    return Document(
        campaign_id=upload.campaign_id,
        upload=upload,
        name=name,
        text=entry.text,
        text_digest=text_digest,
        knp=entry.knp,
        turns=entry.turns,
        title_end=entry.title_end,
        metadata=entry.metadata,
        split=entry.split,
    )


def _question(
    campaign: Campaign,
    document: Document,
    question: records.Question,
    answer: ExpertAnswer | None,
    quota: int,
) -> Question:
    facts = Facts([option.kind for option in question.options], expert=list(answer or ()))
    right = answer_as_check(campaign, facts)
    return Question.from_record(document, question, expert=answer, check_answer=right, quota=quota)
