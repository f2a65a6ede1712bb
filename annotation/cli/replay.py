"""`darega replay`: what an adaptive or assisted campaign would have bought of a file's votes."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.aggregate import Options, Votes, print_decisions, report
from annotation.cli.spinner import working
from nlp.aggregation.replay import replay
from nlp.aggregation.skills import SuggesterSkill
from nlp.formats.votes.reading import VoteFile, read_votes
from nlp.formats.votes.suggestions import read_suggestions

app = typer.Typer(add_completion=False)

Suggestions = Annotated[
    Path | None, typer.Option(help="A table of question, label: a model's answers, to vote too.")
]


@app.command("replay")
def replay_votes(
    votes: Votes,
    options: Options = None,
    suggestions: Suggestions = None,
    most: Annotated[int, typer.Option(min=1, help="The most votes to buy for a question.")] = 10,
) -> None:
    """Print each question's answer as CSV, from only the votes that were worth buying."""
    file = read_votes(votes, options)
    report(file.passed_over)
    suggested = _suggested_options(suggestions, file) if suggestions else None
    with working("Buying votes"):
        bought, skills, outcomes = replay(file.questions, most, suggested)
    print_decisions(file._replace(questions=bought), outcomes)
    spent = sum(len(question.ballots) for question in bought)
    fixed = sum(min(len(question.ballots), most) for question in file.questions)
    print(f"Bought {spent} votes; up to {most} a question would be {fixed}.", file=sys.stderr)
    if "suggester" in skills.shared:
        helped = sum(outcome.helped for outcome in outcomes)
        print(_verdict(skills.shared["suggester"], helped), file=sys.stderr)


def _suggested_options(path: Path, file: VoteFile) -> list[int | None]:
    answers, passed_over = read_suggestions(path, dict(zip(file.names, file.labels, strict=True)))
    report(passed_over)
    return [answers[name][0] if name in answers else None for name in file.names]


def _verdict(skill: SuggesterSkill, helped: int) -> str:
    measured = (
        f"The suggestions agreed with the crowd on {skill['agreed']} of {skill['questions']} "
        "questions that were decided without them"
    )
    if skill["weight"]:
        return f"{measured}, and helped to settle {helped} others."
    return f"{measured}, which is too little for them to count."
