"""Turn a batch of documents into entries. It runs in this process or in another."""

from collections.abc import Sequence

from nlp.analysis.sentences import split_sentences
from nlp.document import Document, RawDocument
from nlp.formats.knp.reader import is_predicted
from nlp.formats.knp.writer import to_knp
from nlp.formats.records import Found
from nlp.intake.records import Entry, IntakeOptions
from nlp.problems import Problem
from nlp.questions.build import build_questions


def enter(batch: Sequence[Found], options: IntakeOptions, with_knp: bool) -> list[Entry | Problem]:
    raw = [RawDocument(found.id, found.text) for found in batch if not found.analysed]
    analysed = iter(_analyse(raw, options) if raw else ())
    return [_entry(found, found.analysed or next(analysed), options, with_knp) for found in batch]


def _analyse(raw: list[RawDocument], options: IntakeOptions) -> Sequence[Document | Problem]:
    # Imported here because KNP files need neither, and NumPy is slow to load.
    if options.analyser == "knp":
        from nlp.analysis import knp

        return knp.analyse(raw, sentences=options.sentences, cases=options.cases)
    from nlp.analysis import builtin

    return builtin.analyse(raw, sentences=options.sentences, cases=options.cases)


def _entry(
    found: Found, document: Document | Problem, options: IntakeOptions, with_knp: bool
) -> Entry | Problem:
    if isinstance(document, Problem):
        return document._replace(file=found.file, line=found.line)
    end = document.phrases[-1].end if document.phrases else 0
    is_cut = not found.analysed and options.sentences is not None and found.text[end:].strip()
    tags = {index: phrase.tags for index, phrase in enumerate(document.phrases) if phrase.tags}
    return Entry(
        id=found.id,
        text=found.text,
        questions=build_questions(document, cases=options.cases, following=options.following),
        cut_sentences=len(split_sentences(found.text)[options.sentences :]) if is_cut else 0,
        knp=to_knp(document) if with_knp else "",
        tags=tags,
        predicted=bool(tags) and is_predicted(document.knp),
        file=found.file,
        line=found.line,
    )
