"""A campaign's corpus in each of its formats, as streams. docs/releases.md describes them.

Every format is made from `labelled_batches`, so no file can name a question that another lacks.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.models import Campaign, Document, Question
from annotation.selectors.decisions import Decided, Label, Status, label_for, with_status
from annotation.selectors.questions import documents_of, question_name, questions_of
from nlp.document import Tag
from nlp.formats.conllu import to_conllu
from nlp.formats.knp.exporting import exported_knp, tag_for
from nlp.formats.knp.writer import file_id
from nlp.formats.tables.csv_export import csv_line
from nlp.questions import records
from nlp.questions.records import Kind, Span

BATCH = 400
SPLITS = ("train", "dev", "test")
LABELLED_COLUMNS = ("file", "phrase", "case", "predicate", "question", "source", "assisted")

_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_QUESTION_FIELDS = (
    *("document", "case", "phrase", "start", "end", "wording", "blank", "excerpt", "excerpt_start"),
    *("phrases", "fixed_kinds", "counted", "tally", "strengths", "winner", "unspecified_type"),
    *("suggested", "assisted", "review"),
)


class Labelled(NamedTuple):
    """A document, and each of its questions with what was decided."""

    document: Document
    questions: list[tuple[Decided, Label]]


def exported_documents(campaign: Campaign) -> QuerySet[Document]:
    """The documents that go out: of a campaign that asks a sample, only those that it touches."""
    documents = documents_of(campaign)
    if campaign.sample_size is None:
        return documents
    return documents.filter(id__in=questions_of(campaign).values("document"))


def labelled_batches(campaign: Campaign, *, knp: bool = False) -> Iterator[list[Labelled]]:
    """The whole corpus, a few hundred documents at a time. Their KNP lines are read on request."""
    documents = exported_documents(campaign).order_by("id").defer(*([] if knp else ["knp"]))
    last = 0
    while batch := list(documents.filter(id__gt=last)[:BATCH]):
        questions = defaultdict(list)
        rows = Question.objects.filter(document__in=[document.id for document in batch])
        for question in with_status(campaign, rows.only(*_QUESTION_FIELDS)):
            questions[question.document_id].append((question, label_for(campaign, question)))
        yield [Labelled(document, questions[document.id]) for document in batch]
        last = batch[-1].id


def question_lines(campaign: Campaign) -> Iterator[str]:
    """questions.jsonl, a line at a time."""
    for batch in labelled_batches(campaign):
        for labelled in batch:
            yield from question_lines_of(labelled)


def knp_documents(campaign: Campaign) -> Iterator[str]:
    return _each_document(campaign, knp_of)


def conllu_documents(campaign: Campaign) -> Iterator[str]:
    return _each_document(campaign, lambda labelled: conllu_of(labelled, knp_of(labelled)))


def document_lines(campaign: Campaign) -> Iterator[str]:
    return map(document_line, exported_documents(campaign).defer("knp").order_by("id").iterator())


def completed_documents(campaign: Campaign) -> Iterator[str]:
    """KNP with the built-in resolver's answer wherever people gave none."""
    from nlp.resolver.completion import complete  # loads ONNX Runtime

    return complete(
        (
            knp_of(labelled),
            [(q.phrase, q.case) for q, _ in labelled.questions if q.status == Status.NONE],
        )
        for batch in labelled_batches(campaign, knp=True)
        for labelled in batch
    )


def split_of(document: Document) -> str:
    """Its corpus's own split, or else one of eight to one to one by the text alone.

    It is therefore the same in every release and campaign.
    """
    by_text = {0: "dev", 1: "test"}.get(int(document.text_digest[:8], 16) % 10, "train")
    return document.split or by_text


def question_record(campaign: Campaign, document: Document, question: Decided) -> dict[str, Any]:
    """One question as a line of questions.jsonl has it."""
    return _question_record(document, question, label_for(campaign, question)) | _about(document)


def question_lines_of(labelled: Labelled) -> list[str]:
    document, about = labelled.document, _about(labelled.document)
    return [
        _JSON.encode(_question_record(document, question, label) | about) + "\n"
        for question, label in labelled.questions
    ]


def document_line(document: Document) -> str:
    return _JSON.encode({"id": document.name, **_about(document)}) + "\n"


def knp_of(labelled: Labelled) -> str:
    tags: dict[int, list[Tag]] = defaultdict(list)
    for question, label in labelled.questions:
        # A reviewer's marked words may lie in a phrase that is ticked too.
        tags[question.phrase] += dict.fromkeys(
            tag_for(question.case, label.options[index], label.unspecified_type)
            for index in label.accepted
        )
    return exported_knp(labelled.document.knp, labelled.document.name, tags)


def conllu_of(labelled: Labelled, knp: str) -> str:
    """The document as CoNLL-U, from the lines that `knp_of` gave."""
    notes = {
        (question.phrase, question.case): f"Question={question_name(question.id)}"
        f"|Source={label.source}{'|Assisted=Yes' if is_assisted(question, label) else ''}"
        for question, label in labelled.questions
    }
    return to_conllu(knp, file_id(labelled.document.name), f"d{labelled.document.id}", notes)


def labelled_rows(labelled: Labelled) -> list[str]:
    """Which predicates of the document's KNP file have a label. All the others are unknown."""
    file = f"{file_id(labelled.document.name)}.knp"
    return [
        csv_line(
            *(file, question.phrase, question.case, question.text_at(question.start, question.end)),
            *(question_name(question.id), label.source, is_assisted(question, label)),
        )
        for question, label in labelled.questions
        if label.accepted
    ]


def is_assisted(question: Decided, label: Label) -> bool:
    """Whether a model's suggestion helped to settle what the question now says."""
    is_settled = question.status in (Status.ACCEPTED, Status.NONE)
    return question.assisted and is_settled and label.source != "reviewer"


def _each_document(campaign: Campaign, written: Callable[[Labelled], str]) -> Iterator[str]:
    for batch in labelled_batches(campaign, knp=True):
        yield from map(written, batch)


def _about(document: Document) -> dict[str, Any]:
    """The fields that a document gives to its own record and to those of its questions."""
    turns = [{"speaker": who, "start": start, "end": end} for who, start, end in document.turns]
    about = {
        "text": document.text,
        "split": split_of(document),
        "turns": turns,
        "title_end": document.title_end,
    }
    return about | {"metadata": document.metadata} if document.metadata else about


def _question_record(document: Document, question: Decided, label: Label) -> dict[str, Any]:
    record = records.Question(
        case=question.case,
        phrase=question.phrase,
        predicate=Span(question.start, question.end),
        wording=question.wording,
        blank=question.blank,
        shown=Span(question.excerpt_start, question.excerpt_start + len(question.excerpt)),
        options=label.options,
    ).to_record(document.name, document.text)
    if label.unspecified_type:
        for option in record["options"]:
            if option["kind"] == Kind.UNSPECIFIED:
                option["type"] = label.unspecified_type
    speakers = (who for who, start, end in document.turns if start <= question.start < end)
    assisted = is_assisted(question, label)
    return {
        "id": question_name(question.id),
        **record,
        "speaker": next(speakers, None),
        "voters": question.counted,
        "votes": question.tally + [0] * (len(label.options) - len(question.tally)),
        "accepted": label.accepted,
        "status": question.status,
        "source": label.source,
        "strengths": question.strengths if question.winner == Question.Winner.LABEL else [],
        "assisted": assisted,
        "suggestion": question.suggested if assisted else None,
    }
