"""`darega replay`: what an adaptive campaign would have bought of a file's votes."""

import sys
from typing import Annotated

import typer

from annotation.cli.aggregate import Options, Votes, print_decisions
from annotation.cli.spinner import working
from nlp.aggregation import replay as campaign
from nlp.formats.votes import read_votes

app = typer.Typer(add_completion=False)


@app.command()
def replay(
    votes: Votes,
    options: Options = None,
    most: Annotated[int, typer.Option(min=1, help="The most votes to buy for a question.")] = 10,
) -> None:
    """Print each question's answer as CSV, from only the votes that were worth buying."""
    with working("Buying votes"):
        file = read_votes(votes, options)
        bought, skills = campaign.replay(file.questions, most)
    print_decisions(file._replace(questions=bought), skills)
    spent = sum(len(question.ballots) for question in bought)
    fixed = sum(min(len(question.ballots), most) for question in file.questions)
    print(f"Bought {spent} votes; up to {most} a question would be {fixed}.", file=sys.stderr)
