"""Take an upload's documents out of a campaign, in transactions too short for a worker to notice.

A document that a later upload holds too passes to that one. A document that workers have seen is
never deleted.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from django.db.models import QuerySet

from annotation.models import Campaign, Document, Upload
from annotation.models.tokens import digest
from annotation.selectors.uploads import reviewed, seen_by_workers, sources_of
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.formats.records import Found
from nlp.intake import IntakeOptions
from nlp.intake.reading import read_sources
from nlp.intake.report import ALREADY_IMPORTED, Report
from nlp.problems import storable

ROWS_AT_ONCE = 500  # documents and their questions, in one transaction

_Repeat = Document.repeated_in.through


def remove_documents(upload: Upload, documents: QuerySet[Document], *, with_reviews: bool) -> None:
    """Pass on or delete these documents of the upload. Call it without the campaign's lock."""
    for batch in in_batches(documents):
        with places.locked(upload.campaign_id) as campaign:
            _pass_on(batch.filter(upload=upload))
            delete_unused(campaign, batch.filter(upload=upload), with_reviews=with_reviews)


def delete_unused(
    campaign: Campaign, documents: QuerySet[Document], *, with_reviews: bool = False
) -> None:
    """Delete those of the documents that hold nobody's work. Needs the campaign's lock."""
    ids = set(documents.values_list("id", flat=True))
    used = seen_by_workers(campaign, ids) | (set() if with_reviews else reviewed(ids))
    Document.objects.filter(id__in=ids - used).only("id").delete()


def in_batches(documents: QuerySet[Document]) -> Iterator[QuerySet[Document]]:
    """The documents, as many at a time as one short transaction can delete."""
    ids = list(documents.values_list("id", flat=True))
    rows = len(ids) + documents.filter(questions__isnull=False).count()
    for batch in in_turns(ids, max(ROWS_AT_ONCE * len(ids) // max(rows, 1), 1)):
        yield Document.objects.filter(id__in=batch)


def note_repeats(upload: Upload, document_ids: list[int]) -> None:
    """Record that the upload holds the texts of these documents of other uploads."""
    repeats = [_Repeat(upload=upload, document_id=pk) for pk in document_ids]
    _Repeat.objects.bulk_create(repeats, ignore_conflicts=True)


def forget_repeats(upload: Upload) -> None:
    repeats = _Repeat.objects.filter(upload=upload)
    for ids in in_turns(repeats.values_list("id", flat=True)):
        repeats.filter(id__in=ids).delete()


def find_unrecorded_repeats(campaign: Campaign) -> None:
    """Record the repeats of uploads that 0.1.0 read, which only counted them."""
    for upload in campaign.uploads.filter(ready=True).exclude(report__has_key="files"):
        report = Report(**upload.report or {})
        if not report.count(ALREADY_IMPORTED):
            continue
        read = read_sources(sources_of(upload), IntakeOptions(**upload.options))
        digests = [digest(storable(item.text)) for item, _ in read if isinstance(item, Found)]
        for batch in in_turns(digests):
            with places.locked(campaign.id):
                others = campaign.documents.filter(text_digest__in=batch).exclude(upload=upload)
                note_repeats(upload, list(others.values_list("id", flat=True)))
        Upload.objects.filter(id=upload.id).update(report=asdict(report))


def _pass_on(documents: QuerySet[Document]) -> None:
    """Give each document that other uploads repeat to the earliest of those."""
    repeats = _Repeat.objects.filter(document__in=documents).order_by("-upload_id")
    inherited = defaultdict(list)
    for document_id, heir_id in dict(repeats.values_list("document_id", "upload_id")).items():
        inherited[heir_id].append(document_id)
    for heir_id, ids in inherited.items():
        Document.objects.filter(id__in=ids).update(upload=heir_id)
        _Repeat.objects.filter(upload=heir_id, document__in=ids).delete()
        heir = Upload.objects.only("report").get(id=heir_id)
        if heir.report is not None:
            heir.report["taken_over"] = heir.report.get("taken_over", 0) + len(ids)
            heir.save(update_fields=["report"])
