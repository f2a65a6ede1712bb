"""A campaign's votes, and the options that they chose from, as CSV."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import TextField
from django.db.models.functions import Cast

from annotation.models import Campaign, Question, Vote
from annotation.models.votes import pseudonym, ticks_in
from annotation.selectors.exports import Labelled, labelled_batches
from annotation.selectors.questions import question_name
from nlp.formats.tables.csv_export import csv_cell, csv_line
from nlp.questions.records import Kind, Option

VOTE_COLUMNS = (
    *("question", "worker", "label", "document", "case", "predicate", "answer"),
    *("unspecified_type", "other_text", "milliseconds", "standing", "source"),
)
OPTION_COLUMNS = ("question", "label")
UNCOUNTED = (Vote.Standing.SPARE, Vote.Standing.WITHDRAWN, Vote.Standing.CHECK)
_WITH_TYPED_TEXT = (Vote.Standing.COUNTED, Vote.Standing.SPARE)


def vote_lines(campaign: Campaign, standings: Collection[str]) -> Iterator[str]:
    """The CSV of the votes that have one of these standings."""
    yield csv_line(*VOTE_COLUMNS)
    for batch in labelled_batches(campaign):
        yield "".join(line for _, line in vote_rows(batch, standings, campaign.source))


def option_lines(campaign: Campaign) -> Iterator[str]:
    """The CSV that `darega aggregate --options` takes."""
    yield csv_line(*OPTION_COLUMNS)
    for batch in labelled_batches(campaign):
        yield "".join(option_rows(batch))


def vote_rows(
    batch: list[Labelled], standings: Collection[str], source: str
) -> Iterator[tuple[str, str]]:
    """Each vote's standing and CSV line, by question and oldest first.

    What a withdrawn worker typed is left out, and so is all that was typed in a check: such a vote
    keeps its standing when its worker is withdrawn.
    """
    votes = Vote.objects.filter(
        question__document__in=[labelled.document.id for labelled in batch], standing__in=standings
    ).values_list(
        *("id", "question_id", "worker_id", Cast("ticks", TextField())),
        *("unspecified_type", "other_text", "milliseconds", "standing"),
    )
    votes_on = defaultdict(list)
    for vote in sorted(votes):
        votes_on[vote[1]].append(vote)
    for document, questions in batch:
        for question, label in questions:
            name = question_name(question.id)
            about = ",".join(map(csv_cell, (document.name, question.case, question.wording)))
            # There can be a million votes, and most of a question's are alike.
            shared_cells: dict[str, str] = {}
            for _, _, worker_id, ticks, kind, typed, milliseconds, standing in votes_on[
                question.id
            ]:
                if ticks not in shared_cells:
                    ticked = [label.options[tick] for tick in ticks_in(ticks)]
                    words = csv_cell("|".join([_words_of(question, option) for option in ticked]))
                    labels = "|".join([option.label for option in ticked])
                    shared_cells[ticks] = f"{labels},{about},{words}"
                typed = csv_cell(typed) if typed and standing in _WITH_TYPED_TEXT else ""
                time = "" if milliseconds is None else milliseconds
                yield (
                    standing,
                    f"{name},{pseudonym(worker_id)},{shared_cells[ticks]},"
                    f"{kind},{typed},{time},{standing},{source}\r\n",
                )


def option_rows(batch: list[Labelled]) -> Iterator[str]:
    """A CSV line for each option that a question offered to workers."""
    for _, questions in batch:
        for question, _ in questions:
            name = question_name(question.id)
            yield from (f"{name},{option.label}\r\n" for option in question.options)


def _words_of(question: Question, option: Option) -> str:
    """An option's name for people."""
    return question.text_at(option.start, option.end) if option.kind == Kind.PHRASE else option.kind
