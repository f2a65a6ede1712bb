"""Pair the questions of an expert-tagged corpus with the experts' answers."""

from nlp.document import Document
from nlp.formats.knp.reader import parse_knp
from nlp.formats.knp.splitting import KnpLines
from nlp.formats.records import Found
from nlp.intake.batches import enter
from nlp.intake.records import Entry, IntakeOptions
from nlp.problems import Problem, gettext_noop
from nlp.questions.experts import ExpertAnswer, expert_answer

NOT_EXPERT = gettext_noop(
    "This document has no experts' tags: it has none, or a program wrote them. "
    "Upload it as ordinary text."
)


def with_answers(
    entry: Entry, reanalysis: IntakeOptions | None = None
) -> tuple[Entry, list[ExpertAnswer]] | Problem:
    """The entry, and the experts' answer to each of its questions.

    With `reanalysis`, the questions are those that the bare text would give.
    """
    if not entry.tags or entry.predicted:
        return Problem(NOT_EXPERT, {}, entry.file, entry.line)
    tagged = parse_knp(
        KnpLines(entry.id, entry.knp, entry.file, 1), with_speakers=bool(entry.turns)
    )
    assert isinstance(tagged, Document), tagged
    if reanalysis:
        bare = Found(entry.id, entry.text, entry.file, entry.line, turns=entry.turns)
        options = reanalysis._replace(sentences=None, neutral_names=False)  # they are given already
        (analysed,) = enter([bare], options, with_knp=True)
        if isinstance(analysed, Problem):
            return analysed
        entry = analysed._replace(uploaded_text=entry.uploaded_text, split=entry.split)
    return entry, [expert_answer(tagged, question) for question in entry.questions]
