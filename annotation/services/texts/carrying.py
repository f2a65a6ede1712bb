"""Carry a manager's exclusions over to the questions that an upload gives when it is read again.

An exclusion is remembered by its place in the text, so it is found even if the text is divided
into other documents. One that is not found waits for a later reading.
"""

import re
from collections import defaultdict
from itertools import chain
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Document, Question, Upload
from annotation.models.tokens import digest
from annotation.selectors.questions import EXCLUDED
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.formats.records import Note
from nlp.problems import gettext_noop

CARRIED = gettext_noop("Still excluded, as before it was read again: %(count)s.")
NOT_FOUND = gettext_noop(
    "Excluded before, and not built this time: %(count)s. They will be excluded if they come back."
)

_CLAUSE_END = re.compile("[。．！？!?\n：]")
_CONTEXT = 30  # characters before a predicate, at most


class _Excluded(NamedTuple):
    """An excluded document, or an excluded question, in a form that outlives its row."""

    document: str  # the digest of its text
    place: str = ""  # a question's; see `_place`
    with_document: bool = False  # the question was excluded only because its document was
    step: int | None = None  # the id of the Exclusion that can undo it


def remember_exclusions(upload: Upload) -> None:
    """Add what is excluded of the upload now to `upload.exclusions`."""
    steps = upload.campaign.exclusions.values_list("id", "question_ids")
    step_of = {pk: step for step, ids in steps for pk in ids}
    documents = upload.documents.filter(excluded=True).values_list("text_digest", flat=True)
    questions = Question.objects.filter(EXCLUDED, document__upload=upload)
    remembered = [*_remembered(upload), *map(_Excluded, documents)]
    for pk, excluded, document, place in _places(questions):
        remembered.append(_Excluded(document, place, not excluded, step_of.get(pk)))
    upload.exclusions = list(dict.fromkeys(remembered))
    upload.save(update_fields=["exclusions"])


def restore_exclusions(upload: Upload) -> list[Note]:
    """Exclude again what was remembered, and keep in `upload.exclusions` what was not found.

    The caller saves the upload when its import is done, and refreshes which questions are asked.
    """
    if not (remembered := _remembered(upload)):
        return []
    documents = dict(upload.documents.values_list("text_digest", "id"))
    whole = [item for item in remembered if not item.place]
    excluded_documents = [documents[item.document] for item in whole if item.document in documents]
    wanted = [
        item
        for item in remembered
        if item.place and not (item.with_document and item.document in documents)
    ]
    # In a document that came back, the same words elsewhere in the upload are not meant.
    by_key = {(i.document if i.document in documents else "", i.place): i for i in wanted}
    found: dict[_Excluded, list[int]] = defaultdict(list)
    for pk, _, document, place in _places(Question.objects.filter(document__upload=upload)):
        if item := by_key.get((document, place)) or by_key.get(("", place)):
            found[item].append(pk)
    _exclude(upload, excluded_documents, found)

    placed = {item.place for item in found}
    missing = [item for item in wanted if item.place not in placed]
    settled = {*documents, *(item.document for item in found)}
    missing_documents = [item for item in whole if item.document not in settled]
    upload.exclusions = missing + missing_documents
    counts = {
        CARRIED: len(excluded_documents) + sum(map(len, found.values())),
        NOT_FOUND: len(missing_documents) + sum(not item.with_document for item in missing),
    }
    return [Note(template, {"count": count}) for template, count in counts.items() if count]


def _remembered(upload: Upload) -> list[_Excluded]:
    return [_Excluded(*item) for item in upload.exclusions]


def _places(questions: QuerySet[Question]) -> list[tuple[int, bool, str, str]]:
    """Each question's id, whether it is excluded, its document's digest, and its place."""
    rows = questions.values_list(
        "id", "excluded", "document__text_digest", "case", "start", "excerpt_start", "excerpt"
    )
    return [
        (pk, excluded, document, _place(case, excerpt, start - excerpt_start))
        for pk, excluded, document, case, start, excerpt_start, excerpt in rows.iterator()
    ]


def _place(case: str, excerpt: str, start: int) -> str:
    """A digest of a question's case, and of its sentence around the predicate's start."""
    before = _CLAUSE_END.split(excerpt[max(start - _CONTEXT, 0) : start])[-1]
    after = _CLAUSE_END.split(excerpt[start : start + _CONTEXT])[0]
    return digest(f"{case} {before.strip()} {after.strip()}")[:16]


def _exclude(upload: Upload, documents: list[int], questions: dict[_Excluded, list[int]]) -> None:
    for ids in in_turns(documents):
        Document.objects.filter(id__in=ids).update(excluded=True)
    for ids in in_turns(chain.from_iterable(questions.values())):
        Question.objects.filter(id__in=ids).update(excluded=True)
    with places.locked(upload.campaign_id) as campaign:
        for step in campaign.exclusions.filter(id__in={item.step for item in questions}):
            step.question_ids += [
                pk for item, ids in questions.items() if item.step == step.id for pk in ids
            ]
            step.save(update_fields=["question_ids"])
