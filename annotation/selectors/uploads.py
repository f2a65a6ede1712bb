"""What an upload holds, and what removing it would cost."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Campaign, Document, Question, Review, Upload, Vote
from nlp.intake.records import Source

DocumentIds = Collection[int] | QuerySet[Document]


class Removal(NamedTuple):
    """What removing an upload would delete, and what would stay."""

    documents: int
    questions: int
    reviews: int
    repeated: int  # documents that stay, because another upload holds them too


def sources_of(upload: Upload) -> list[Source]:
    return [Source(upload.folder / str(n), name) for n, name in enumerate(upload.files)]


def only_in(upload: Upload) -> QuerySet[Document]:
    """The upload's documents that no other upload holds."""
    return upload.documents.filter(repeated_in=None)


def removal_of(upload: Upload) -> Removal:
    documents = only_in(upload)
    going = documents.count()
    return Removal(
        documents=going,
        questions=Question.objects.filter(document__in=documents).count(),
        reviews=Review.objects.filter(question__document__in=documents).count(),
        repeated=upload.documents.count() - going,
    )


def seen_by_workers(campaign: Campaign, documents: DocumentIds) -> set[int]:
    """The ids of those documents that have had a question or a check in a set."""
    if not campaign.sets.exists():  # 0.1.0 also marked a reviewed question as started
        return set()
    unanswered_checks = campaign.sets.filter(submitted=None).values("check_id")
    has_votes = Exists(Vote.objects.filter(question=OuterRef("id")))
    is_check = Q(check_answer__isnull=False) | Q(check_retired=True)
    seen = Q(started=True) | has_votes | (is_check & Q(id__in=unanswered_checks))
    questions = Question.with_made_checks.filter(seen, document__in=documents)
    return set(questions.values_list("document_id", flat=True))


def reviewed(documents: DocumentIds) -> set[int]:
    """The ids of those documents in which a reviewer has answered a question."""
    reviews = Review.objects.filter(question__document__in=documents)
    return set(reviews.values_list("question__document_id", flat=True))
