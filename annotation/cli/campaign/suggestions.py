"""The commands that make suggestions, let them vote, and order the questions by them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.campaign.shell import Name, Output, campaign_named, say, wait_for, write
from annotation.models import Campaign, SuggestionSet, Task, TrainedModel
from annotation.selectors import suggestions as selectors
from annotation.selectors.jobs import worded
from annotation.selectors.questions import questions_of
from annotation.services.training import suggestions
from annotation.services.training.ordering import rank_questions
from annotation.services.voting.screening import assess
from nlp.formats.tables.csv_export import csv_chunks
from nlp.resolver.cards import folder_of, read_card

app = typer.Typer()

MODEL = "`builtin`, a resolver's folder, or the number of one that was trained on the site."
SetName = Annotated[str, typer.Argument(metavar="SET", help="The name of a set of suggestions.")]


@app.command()
def suggest(
    name: Name,
    source: Annotated[
        str, typer.Argument(help=f"A file of question,label. Or {MODEL}")
    ] = "builtin",
    set_name: Annotated[str, typer.Option("--name", help="What to call the set.")] = "",
) -> None:
    """Store a model's answers to the questions as a set of suggestions, and print its name."""
    campaign, path = campaign_named(name), Path(source)
    if source != "builtin" and path.is_file():
        with path.open("rb") as content:
            added = suggestions.suggest_by_file(
                campaign=campaign, user=None, file_name=path.name, content=content, name=set_name
            )
    else:
        model = resolver_named(source)
        added = suggestions.suggest_by_model(
            campaign=campaign, user=None, model=model, name=set_name
        )
    try:
        wait_for(added.job, "Making suggestions")
    except BaseException:
        if not added.assists and not added.suggestions.exists():  # frees its name for another try
            suggestions.remove_suggestions(suggestion_set=added, user=None)
        raise
    added.refresh_from_db()
    for problem in added.passed_over:
        say(worded(problem))
    answered, questions = selectors.answers_of(added).count(), questions_of(campaign).count()
    say(f"Questions with a suggestion: {answered} of {questions}.")
    print(added.name)


@app.command("suggestions")
def show_suggestions(
    name: Name,
    set_name: Annotated[str | None, typer.Argument(metavar="[SET]")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Delete the set.")] = False,
    output: Output = None,
) -> None:
    """List the sets of suggestions as CSV, or print or remove one of them."""
    campaign = campaign_named(name)
    if remove:
        suggestions.remove_suggestions(suggestion_set=_set_named(campaign, set_name), user=None)
    elif set_name:
        write([selectors.suggestions_csv(_set_named(campaign, set_name)).decode()], output)
    else:
        header = ("name", "origin", "assists", "suggestions", "crowd_agreement", "expert_agreement")
        write(
            csv_chunks(header, [_summary(campaign, s) for s in selectors.sets_of(campaign)]), output
        )


@app.command()
def assist(name: Name, set_name: SetName) -> None:
    """Make a set of suggestions a further voter. The campaign's rule becomes `assisted`."""
    campaign = campaign_named(name)
    suggestion_set = _set_named(campaign, set_name)
    suggestions.let_assist(suggestion_set=suggestion_set, user=None)
    wait_for(suggestion_set.job, "Preparing the suggestions")
    assess(campaign.id)


@app.command()
def rank(
    name: Name, model: Annotated[str, typer.Argument(help=f"A set of suggestions. Or {MODEL}")]
) -> None:
    """Have the questions that a resolver is least sure of asked first."""
    campaign = campaign_named(name)
    # A folder is the model that it holds now, whatever a set is called.
    stored = (
        None if Path(model).is_dir() else selectors.sets_of(campaign).filter(name=model).first()
    )
    finish_ranking(campaign, stored or resolver_named(model))


def resolver_named(name: str) -> suggestions.Model:
    resolvers = TrainedModel.objects.filter(task=Task.ARGUMENTS, scores__isnull=False)
    found = resolvers.filter(id=int(name)).first() if name.isdecimal() else None
    if read_card(found.folder if found else folder_of(name)).simulated:
        say("This model learned from simulated workers' labels.")
    return found or folder_of(name)


def finish_ranking(campaign: Campaign, by: SuggestionSet | suggestions.Model) -> None:
    ranking = rank_questions(campaign=campaign, user=None, by=by)
    wait_for(ranking.job, "Ordering the questions")
    ranking.refresh_from_db()
    say(f"Questions ordered: {ranking.questions}.")


def _set_named(campaign: Campaign, name: str | None) -> SuggestionSet:
    sets = selectors.sets_of(campaign)
    if found := sets.filter(name=name).first():
        return found
    sys.exit(
        f"Error: name one of the sets of suggestions: {', '.join(map(str, sets)) or 'none yet'}."
    )


def _summary(campaign: Campaign, suggestion_set: SuggestionSet) -> tuple[object, ...]:
    count, *shares = selectors.agreements_of(campaign, suggestion_set)[selectors.ALL_KINDS]
    assists = suggestion_set == selectors.assisting_set(campaign)
    figures = [share.value and round(share.value, 3) for share in shares]
    return suggestion_set.name, suggestion_set.origin, assists, count, *figures
