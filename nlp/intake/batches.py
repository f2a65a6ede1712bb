"""Analyse a batch of documents and build their questions, in this process or in another."""

from collections.abc import Sequence
from itertools import groupby

from nlp.analysis.sentences import count_cut_sentences
from nlp.document import Document, RawDocument
from nlp.formats.knp.reader import is_predicted
from nlp.formats.knp.writer import to_knp
from nlp.formats.records import Found
from nlp.intake.names import with_neutral_names
from nlp.intake.records import Entry, IntakeOptions
from nlp.problems import Problem
from nlp.questions.build import build_questions


def enter(batch: Sequence[Found], options: IntakeOptions, with_knp: bool) -> list[Entry | Problem]:
    """An entry for each document, or the problem that the analyser had with it."""
    named = [with_neutral_names(found) if options.neutral_names else found for found in batch]
    raw = [found.raw for found in named if not found.analysed]
    analysed = (
        document
        for limit, group in groupby(raw, lambda document: _sentence_limit(document, options))
        for document in _analyse(list(group), limit, options)
    )
    return [
        _entry(found, uploaded.text, found.analysed or next(analysed), options, with_knp)
        for found, uploaded in zip(named, batch, strict=True)
    ]


def _sentence_limit(document: RawDocument, options: IntakeOptions) -> int | None:
    return None if document.turns and not options.cut_dialogues else options.sentences


def _analyse(
    raw: list[RawDocument], limit: int | None, options: IntakeOptions
) -> Sequence[Document | Problem]:
    # Imported here because KNP files need neither, and NumPy is slow to load.
    if options.analyser == "knp":
        from nlp.analysis import knp

        return knp.analyse(raw, sentences=limit, cases=options.cases)
    from nlp.analysis import builtin

    return builtin.analyse(raw, sentences=limit, cases=options.cases)


def _entry(
    found: Found,
    uploaded_text: str,
    document: Document | Problem,
    options: IntakeOptions,
    with_knp: bool,
) -> Entry | Problem:
    if isinstance(document, Problem):
        return document._replace(file=found.file, line=found.line)
    end = document.phrases[-1].end if document.phrases else 0
    is_cut = not found.analysed and found.text[end:].strip()
    limit = _sentence_limit(found.raw, options)
    tags = {index: phrase.tags for index, phrase in enumerate(document.phrases) if phrase.tags}
    return Entry(
        id=found.id,
        text=found.text,
        questions=build_questions(document, cases=options.cases, following=options.following),
        cut_sentences=count_cut_sentences(found.raw, limit) if is_cut else 0,
        knp=to_knp(document) if with_knp else "",
        tags=tags,
        predicted=bool(tags) and is_predicted(document.knp),
        file=found.file,
        line=found.line,
        uploaded_text=uploaded_text,
        turns=found.turns,
        title_end=found.title_end,
        metadata=found.metadata,
        split=found.split,
    )
