"""A campaign's corpus in each of its formats, as streams. docs/releases.md describes them."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotation.models import Campaign, Document, Question, Vote
from annotation.models.votes import pseudonym, ticks_in
from annotation.selectors.decisions import Decided, Label, Status, label_for, with_status
from nlp.document import Tag
from nlp.formats.knp.writer import file_id, retag
from nlp.formats.tables.csv_export import csv_chunks
from nlp.questions import records
from nlp.questions.records import Kind, Option, Span

BATCH = 400
SPLITS = ("train", "dev", "test")
REFERENTS = {Kind.AUTHOR: "著者", Kind.READER: "読者"}
VOTE_COLUMNS = (
    *("question", "worker", "label", "document", "case", "predicate", "answer"),
    *("unspecified_type", "other_text", "milliseconds", "standing", "source"),
)
_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_EXPORTED = (
    *("document", "case", "phrase", "start", "end", "wording", "blank", "excerpt", "excerpt_start"),
    *(
        "phrases",
        "fixed_kinds",
        "counted",
        "tally",
        "strengths",
        "winner",
        "unspecified_type",
        "review",
    ),
)


def documents_of(campaign: Campaign) -> QuerySet[Document]:
    return Document.objects.filter(campaign=campaign, upload__ready=True, excluded=False)


def split_of(document: Document) -> str:
    """Eight to one to one, by the text alone: it is the same in every release and campaign."""
    return {0: "dev", 1: "test"}.get(int(document.text_digest[:8], 16) % 10, "train")


def question_lines(campaign: Campaign) -> Iterator[str]:
    for document, questions in _with_questions(campaign, "text"):
        for question in questions:
            record = question_record(campaign, document, question)
            yield _JSON.encode(record) + "\n"


def question_record(campaign: Campaign, document: Document, question: Decided) -> dict[str, Any]:
    label = label_for(campaign, question)
    record = records.Question(
        case=question.case,
        phrase=question.phrase,
        predicate=Span(question.start, question.end),
        wording=question.wording,
        blank=question.blank,
        shown=Span(question.excerpt_start, question.excerpt_start + len(question.excerpt)),
        options=label.options,
    ).to_record(document.name, document.text)
    for option in record["options"]:
        if option["kind"] == Kind.UNSPECIFIED and label.unspecified_type:
            option["type"] = label.unspecified_type
    return {
        "id": question_name(question.id),
        **record,
        "text": document.text,
        "split": split_of(document),
        "voters": question.counted,
        "votes": question.tally + [0] * (len(label.options) - len(question.tally)),
        "accepted": label.accepted,
        "status": question.status,
        "source": label.source,
        "strengths": question.strengths if question.winner == Question.Winner.LABEL else [],
    }


def question_name(question_id: int) -> str:
    return f"q{question_id}"


def knp_documents(campaign: Campaign) -> Iterator[tuple[Document, str]]:
    for document, questions in _with_questions(campaign, "knp"):
        tags: dict[int, list[Tag]] = defaultdict(list)
        for question in questions:
            label = label_for(campaign, question)
            # A reviewer's marked words may lie in a phrase that is ticked too.
            tags[question.phrase] += dict.fromkeys(
                _tag(question.case, label, index) for index in label.accepted
            )
        yield document, retag(document.knp, tags)


def labelled_predicates(campaign: Campaign) -> Iterator[str]:
    """Which predicates of the KNP files have a label. All the others are unknown."""
    return csv_chunks(
        ("file", "phrase", "case", "predicate", "question", "source"),
        (
            (
                f"{file_id(document.name)}.knp",
                *(question.phrase, question.case, question.text_at(question.start, question.end)),
                *(question_name(question.id), label_for(campaign, question).source),
            )
            for document, questions in _with_questions(campaign)
            for question in questions
            if question.status == Status.ACCEPTED
        ),
    )


def counted_votes(campaign: Campaign) -> Iterator[str]:
    votes = Vote.objects.filter(standing=Vote.Standing.COUNTED)
    return csv_chunks(VOTE_COLUMNS, _vote_rows(campaign, votes))


def uncounted_votes(campaign: Campaign) -> Iterator[str]:
    votes = Vote.objects.exclude(standing=Vote.Standing.COUNTED)
    return csv_chunks(VOTE_COLUMNS, _vote_rows(campaign, votes))


def spare_and_withdrawn_votes(campaign: Campaign) -> Iterator[str]:
    """The uncounted votes that may be shared: those on checks would give the checks away."""
    votes = Vote.objects.filter(standing__in=[Vote.Standing.SPARE, Vote.Standing.WITHDRAWN])
    return csv_chunks(VOTE_COLUMNS, _vote_rows(campaign, votes))


FORMATS: dict[str, Callable[[Campaign], Iterator[str]]] = {
    "jsonl": question_lines,
    "knp": lambda campaign: (knp for _, knp in knp_documents(campaign)),
    "votes": counted_votes,
    "uncounted-votes": uncounted_votes,
}


def _tag(case: str, label: Label, index: int) -> Tag:
    option = label.options[index]
    if option.kind == Kind.PHRASE:
        return Tag(case, option.phrase)
    unspecified = f"不特定:{label.unspecified_type or records.UNSPECIFIED_TYPES[0]}"
    return Tag(case, None, REFERENTS.get(option.kind, unspecified))


def _vote_rows(campaign: Campaign, votes: QuerySet[Vote]) -> Iterator[tuple[object, ...]]:
    for documents in _batches(documents_of(campaign).only("name")):
        names = {document.id: document.name for document in documents}
        questions = Question.objects.filter(document_id__in=names, excluded=False, started=True)
        votes_on = defaultdict(list)
        for _, question_id, *vote in sorted(
            votes.filter(question__in=questions).values_list(
                *("id", "question_id", "worker_id", Cast("ticks", TextField())),
                *("unspecified_type", "other_text", "milliseconds", "standing"),
            )
        ):
            votes_on[question_id].append(vote)
        shown = questions.only(
            "document", "case", "wording", "phrases", "fixed_kinds", "excerpt", "excerpt_start"
        )
        source = campaign.source
        for question in shown.order_by("id") if votes_on else ():
            name, options = question_name(question.id), question.options
            about = names[question.document_id], question.case, question.wording
            cells: dict[str, tuple[str, ...]] = {}  # most of a question's votes are alike
            for worker_id, ticks, *details in votes_on[question.id]:
                if ticks not in cells:
                    labels, answers = zip(
                        *[_named(question, options[t]) for t in ticks_in(ticks)], strict=True
                    )
                    cells[ticks] = "|".join(labels), *about, "|".join(answers)
                yield name, pseudonym(worker_id), *cells[ticks], *details, source


def _named(question: Question, option: Option) -> tuple[str, str]:
    """An option's label for programs, and its wording for people."""
    if option.kind != Kind.PHRASE:
        return option.kind, option.kind
    return f"phrase:{option.start}-{option.end}", question.text_at(option.start, option.end)


def _with_questions(campaign: Campaign, *fields: str) -> Iterator[tuple[Document, list[Decided]]]:
    for documents in _batches(documents_of(campaign).only("name", "text_digest", *fields)):
        questions = defaultdict(list)
        rows = Question.objects.filter(document__in=[document.id for document in documents])
        for question in with_status(campaign, rows.only(*_EXPORTED)):
            questions[question.document_id].append(question)
        for document in documents:
            yield document, questions[document.id]


def _batches(rows: QuerySet[Document]) -> Iterator[list[Document]]:
    last = 0
    while batch := list(rows.filter(id__gt=last).order_by("id")[:BATCH]):
        yield batch
        last = batch[-1].id
