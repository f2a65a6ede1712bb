"""`darega aggregate`: decide a file's questions from all its votes, with no database."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.spinner import working
from nlp.aggregation.fitting import fit
from nlp.aggregation.skills import Skills
from nlp.formats.votes import VoteFile, read_votes, write_decisions

app = typer.Typer(add_completion=False)

Votes = Annotated[Path, typer.Argument(help="A table of question, worker, label; | joins ticks.")]
Options = Annotated[
    Path | None, typer.Option(help="A table of question, label: what each question offered.")
]


@app.command()
def aggregate(votes: Votes, options: Options = None) -> None:
    """Print each question's answer as CSV, weighing votes by their workers' skill."""
    with working("Weighing the votes"):
        file = read_votes(votes, options)
        skills = fit(file.questions)
    print_decisions(file, skills)


def print_decisions(file: VoteFile, skills: Skills) -> None:
    sys.stdout.buffer.writelines(chunk.encode() for chunk in write_decisions(file, skills))
