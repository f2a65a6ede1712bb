"""`darega aggregate`: decide a file's questions from all its votes, with no database."""

import gc
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.spinner import working
from nlp.aggregation.fitting import fit
from nlp.aggregation.records import Outcome
from nlp.aggregation.weighted import outcome_of
from nlp.formats.votes.decisions import write_decisions
from nlp.formats.votes.reading import VoteFile, read_votes
from nlp.problems import Problem

app = typer.Typer(add_completion=False)

Votes = Annotated[Path, typer.Argument(help="A table of question, worker, label; | joins ticks.")]
Options = Annotated[
    Path | None, typer.Option(help="A table of question, label: what each question offered.")
]


@app.command()
def aggregate(context: typer.Context, votes: Votes, options: Options = None) -> None:
    """Print each question's answer as CSV, weighing votes by their workers' skill."""
    # Votes form no cycles, and searching a million of them for some would take a third of the time.
    gc.disable()
    context.call_on_close(gc.enable)
    with working("Weighing the votes"):
        file = read_votes(votes, options)
        skills = fit(file.questions)
    report(file.passed_over)
    print_decisions(file, (outcome_of(*question, skills) for question in file.questions))


def report(passed_over: Iterable[Problem]) -> None:
    for problem in passed_over:
        print(problem, file=sys.stderr)


def print_decisions(file: VoteFile, outcomes: Iterable[Outcome]) -> None:
    sys.stdout.buffer.writelines(chunk.encode() for chunk in write_decisions(file, outcomes))
