"""Asking a campaign's least sure questions first."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.campaign.shell import Name, campaign_named, say, wait_for
from annotation.models import Campaign, Task, TrainedModel
from annotation.services.training.suggestions import rank_questions
from nlp.resolver.cards import read_card
from nlp.training.extra import require_extra

app = typer.Typer()

MODEL = "A resolver's folder, or the number of one that was trained on the site."


@app.command()
def rank(name: Name, model: Annotated[str, typer.Argument(help=MODEL)]) -> None:
    """Have the questions that a resolver is least sure of asked first."""
    finish_ranking(campaign_named(name), resolver_named(model))


def resolver_named(name: str) -> TrainedModel | Path:
    require_extra()
    resolvers = TrainedModel.objects.filter(task=Task.ARGUMENTS, scores__isnull=False)
    found = resolvers.filter(id=int(name)).first() if name.isdecimal() else None
    if read_card(found.folder if found else Path(name)).simulated:
        say("This model learned from simulated workers' labels.")
    return found or Path(name)


def finish_ranking(campaign: Campaign, model: TrainedModel | Path) -> None:
    ranking = rank_questions(campaign=campaign, user=None, model=model)
    wait_for(ranking.job, "Ordering the questions")
    ranking.refresh_from_db()
    say(f"Questions ordered: {ranking.questions}.")
