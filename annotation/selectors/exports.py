"""A campaign's corpus in each of its formats, as streams. docs/releases.md describes them.

Every format is made from `labelled_batches`, so no file can name a question that another lacks.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.models import Campaign, Document, Question
from annotation.selectors.decisions import Decided, Label, Status, label_for, with_status
from annotation.selectors.questions import documents_of, question_name, questions_of
from nlp.document import Tag
from nlp.formats.knp.exporting import tag_for
from nlp.formats.knp.writer import file_id
from nlp.formats.tagged import Tagged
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
    return (tagged(labelled).as_knp() for labelled in _with_knp(campaign))


def conllu_documents(campaign: Campaign) -> Iterator[str]:
    return (tagged(labelled).as_knp_and_conllu()[1] for labelled in _with_knp(campaign))


def document_lines(campaign: Campaign) -> Iterator[str]:
    return map(document_line, exported_documents(campaign).defer("knp").order_by("id").iterator())


def completed_documents(campaign: Campaign) -> Iterator[str]:
    """KNP with the built-in resolver's answer wherever people gave none."""
    from nlp.resolver.completion import complete  # loads ONNX Runtime

    return complete(
        (
            tagged(labelled).as_knp(),
            [(q.phrase, q.case) for q, _ in labelled.questions if q.status == Status.NONE],
        )
        for labelled in _with_knp(campaign)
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


def tagged(labelled: Labelled) -> Tagged:
    """The document's lines with its labels as tags, ready to be written as KNP or CoNLL-U."""
    tags: dict[int, list[Tag]] = defaultdict(list)
    notes = {}
    for question, label in labelled.questions:
        if label.accepted:
            # A reviewer's marked words may lie in a phrase that is ticked too.
            tags[question.phrase] += dict.fromkeys(
                tag_for(question.case, label.options[index], label.unspecified_type)
                for index in label.accepted
            )
            note = f"Question={question_name(question.id)}|Source={label.source}"
            assisted = "|Assisted=Yes" if is_assisted(question, label) else ""
            notes[question.phrase, question.case] = note + assisted
    document = labelled.document
    return Tagged(document.id, document.name, document.knp, tags, notes)


def labelled_rows(batch: list[Labelled]) -> Iterator[tuple[object, ...]]:
    """Which predicates of the KNP files have a label. All the others are unknown."""
    for document, questions in batch:
        for question, label in questions:
            if label.accepted:
                yield (
                    *(f"{file_id(document.name)}.knp", question.phrase, question.case),
                    *(question.text_at(question.start, question.end), question_name(question.id)),
                    *(label.source, is_assisted(question, label)),
                )


def is_assisted(question: Decided, label: Label) -> bool:
    """Whether a model's suggestion helped to settle what the question now says."""
    settled = (Status.ACCEPTED, Status.NONE)
    return question.assisted and question.status in settled and label.source != "reviewer"


def _with_knp(campaign: Campaign) -> Iterator[Labelled]:
    return chain.from_iterable(labelled_batches(campaign, knp=True))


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
