"""The API's functions. Each calls what its command calls, on values in place of files."""

import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import overload

from darega.inputs import VOTES, Vote, documents, offered, sentence_limit, vote_rows
from darega.results import Decision, Question, Release, Resolved, Results
from nlp.aggregation.fitting import fit
from nlp.aggregation.weighted import outcome_of
from nlp.document import CASES
from nlp.formats.votes.decisions import decided_rows
from nlp.formats.votes.reading import collect_votes, read_votes
from nlp.intake import IntakeOptions
from nlp.intake.batches import enter
from nlp.intake.pipeline import as_found
from nlp.problems import InputError, Problem
from nlp.resolver.candidates import in_batches
from nlp.resolver.cards import folder_of
from nlp.resolver.records import to_records
from nlp.resolver.releases import read_release
from nlp.resolver.trained import Resolver
from nlp.training.folders import CARD

AnyPath = str | PathLike[str]


@overload
def resolve(  # type: ignore[overload-overlap]  # a string is an iterable of strings too
    text: str,
    *,
    model: AnyPath = "builtin",
    sentences: int | None = None,
    dialogue: bool | None = None,
) -> Resolved: ...
@overload
def resolve(
    text: Iterable[str],
    *,
    model: AnyPath = "builtin",
    sentences: int | None = None,
    dialogue: bool | None = None,
) -> Results[Resolved]: ...
def resolve(
    text: str | Iterable[str],
    *,
    model: AnyPath = "builtin",
    sentences: int | None = None,
    dialogue: bool | None = None,
) -> Resolved | Results[Resolved]:
    """Find the ガ, ヲ and ニ of each predicate in a text, or in each of many, which is quicker.

    `model` is "builtin" or a model's folder. `sentences` limits it to each text's first ones.
    Lines of `NAME：words` are a dialogue if their speakers take turns, or if `dialogue` says so.
    """
    limit = sentence_limit(sentences)
    found = _resolver(model).predict_each(documents(text, dialogue), sentences=limit)
    results = Results(
        Resolved(document.text, to_records(document, arguments)) for document, arguments in found
    )
    return results[0] if isinstance(text, str) else results


@overload
def questions(  # type: ignore[overload-overlap]
    text: str,
    *,
    cases: Iterable[str] = "ガ",
    sentences: int | None = None,
    dialogue: bool | None = None,
) -> Results[Question]: ...
@overload
def questions(
    text: Iterable[str],
    *,
    cases: Iterable[str] = "ガ",
    sentences: int | None = None,
    dialogue: bool | None = None,
) -> Results[Results[Question]]: ...
def questions(
    text: str | Iterable[str],
    *,
    cases: Iterable[str] = "ガ",
    sentences: int | None = None,
    dialogue: bool | None = None,
) -> Results[Question] | Results[Results[Question]]:
    """Build the questions that a campaign would ask about a text; for many, a list for each.

    `cases` are among ガ, ヲ and ニ, as in "ガヲ" or ["ガ", "ヲ"]. The rest is as in `resolve`.
    """
    wanted = set(cases) - set(",、 ")
    if not wanted or not wanted <= set(CASES):
        raise ValueError(f"cases must be among {', '.join(CASES)}")
    chosen = tuple(case for case in CASES if case in wanted)
    options = IntakeOptions(sentences=sentence_limit(sentences), cases=chosen, cut_dialogues=True)
    results = Results[Results[Question]]()
    for batch in in_batches(documents(text, dialogue)):
        for entry in enter(
            [as_found(document, dialogue) for document in batch], options, with_knp=False
        ):
            if isinstance(entry, Problem):
                raise InputError(entry)
            records = (question.to_record(entry.id, entry.text) for question in entry.questions)
            results.append(Results(Question.from_record(r, entry.text) for r in records))
    return results[0] if isinstance(text, str) else results


def aggregate(
    votes: AnyPath | Iterable[Vote], *, options: AnyPath | Mapping[str, Iterable[str]] | None = None
) -> Results[Decision]:
    """Decide each question from its votes, weighing them by their workers' estimated skill.

    `votes` is a vote file, or rows of question, worker and label, as tuples or dictionaries.
    A label of several ticks is a list, or is joined with |. `options` says what each question
    offered: a file beside a file, or beside rows a dictionary of each question's labels.
    """
    if isinstance(votes, str | PathLike) and not isinstance(options, Mapping):
        file = read_votes(Path(votes), Path(options) if options else None)
    elif not isinstance(votes, str | PathLike) and not isinstance(options, str | PathLike):
        file = collect_votes(vote_rows(votes), offered(options or {}), VOTES)
    else:
        raise TypeError("votes and options must both be files, or both be in memory")
    for problem in file.passed_over:
        warnings.warn(str(problem), stacklevel=2)
    skills = fit(file.questions)
    rows = decided_rows(file, (outcome_of(*question, skills) for question in file.questions))
    return Results(
        Decision(r.question, "|".join(r.labels), r.confidence, r.workers, r.also) for r in rows
    )


def load_release(path: AnyPath) -> Release:
    """Read a release as it was downloaded, or unpacked."""
    manifest, records = read_release(Path(path))
    return Release(manifest, Results(Question.from_record(r, r["text"]) for r in records))


def _resolver(model: AnyPath) -> Resolver:
    """A model is loaded once, and again only if its folder was written anew."""
    card = folder_of(model).resolve() / CARD
    return _load(card.parent, card.stat().st_mtime_ns if card.is_file() else 0)


@lru_cache(maxsize=2)
def _load(folder: Path, _written: int) -> Resolver:
    return Resolver.load(folder)
