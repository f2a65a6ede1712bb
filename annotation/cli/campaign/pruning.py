"""Finding questions, and excluding them before they are paid for."""

import sys
from typing import Annotated

import typer

from annotation.cli.campaign.shell import Name, Output, campaign_named, say, write
from annotation.selectors.questions import built_questions
from annotation.selectors.search import Found, Search, by_predicate, found_by, listed
from annotation.services.texts import selection
from nlp.formats.tables.csv_export import csv_chunks

app = typer.Typer()

Words = Annotated[
    str, typer.Option(help="Words in the text, in any width; or a question's or document's id.")
]
AtPredicate = Annotated[
    bool, typer.Option("--at-predicate", help="The words must overlap the predicate.")
]
Predicate = Annotated[str, typer.Option(help="The whole predicate, as the prompt quotes it.")]
MinDoubt = Annotated[
    float, typer.Option(min=0, max=1, help="The analyser's probability that nothing is omitted.")
]
InSample = Annotated[bool, typer.Option("--in-sample", help="Only questions that are asked.")]


@app.command()
def search(
    name: Name,
    words: Words = "",
    at_predicate: AtPredicate = False,
    predicate: Predicate = "",
    min_doubt: MinDoubt = 0,
    in_sample: InSample = False,
    excluded: Annotated[bool, typer.Option("--excluded", help="Only excluded ones.")] = False,
    by_doubt: Annotated[bool, typer.Option("--by-doubt", help="Most doubtful first.")] = False,
    grouped: Annotated[
        bool, typer.Option("--by-predicate", help="A row for each predicate, commonest first.")
    ] = False,
    output: Output = None,
) -> None:
    """Print the questions that meet all the criteria, as CSV."""
    criteria = Search(words, at_predicate, predicate, min_doubt, in_sample, excluded)
    found = found_by(criteria, built_questions(campaign_named(name)))
    if grouped:
        groups = by_predicate(found).values_list("wording", "size", "excluded_size")
        write(csv_chunks(("predicate", "questions", "excluded"), groups), output)
    else:
        questions = listed(found, by_doubt=by_doubt).iterator()
        write(csv_chunks(Found._fields, map(Found.of, questions)), output)


@app.command()
def exclude(
    name: Name,
    words: Words = "",
    at_predicate: AtPredicate = False,
    predicate: Predicate = "",
    min_doubt: MinDoubt = 0,
    in_sample: InSample = False,
) -> None:
    """Exclude all that `search` finds, and print the number by which to undo this step."""
    criteria = Search(words, at_predicate, predicate, min_doubt, in_sample)
    step = selection.exclude_found(campaign=campaign_named(name), search=criteria, user=None)
    say(f"Questions excluded: {step.size:,}. `include` with --step {step.id} undoes this.")
    print(step.id)


@app.command()
def include(
    name: Name,
    step: Annotated[int | None, typer.Option(help="Undo this step of `exclude`.")] = None,
    words: Words = "",
    at_predicate: AtPredicate = False,
    predicate: Predicate = "",
    min_doubt: MinDoubt = 0,
) -> None:
    """Include again what one step excluded, or else every excluded question that is found."""
    campaign, criteria = campaign_named(name), Search(words, at_predicate, predicate, min_doubt)
    if step is None:
        included = selection.include_found(campaign=campaign, search=criteria, user=None)
    elif criteria.criteria:
        sys.exit("Error: give either --step or a search.")
    elif exclusion := campaign.exclusions.filter(id=step).first():
        included = selection.undo_exclusion(exclusion=exclusion, user=None)
    else:
        sys.exit(f"Error: this campaign has no step {step}, or it is undone already.")
    say(f"Questions included again: {included:,}.")
