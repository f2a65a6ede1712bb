"""Trying a campaign with simulated workers."""

import json
from typing import Annotated

import typer

from annotation.cli import intake_options as given
from annotation.cli.campaign import options, suggestions
from annotation.cli.campaign.shell import campaign_named, wait_for
from annotation.cli.campaign.texts import finish_import
from annotation.models import Campaign, Job
from annotation.selectors.simulations import Crowd, outcome_of
from annotation.services.simulations import let_crowd_in, start_simulation
from nlp.aggregation.simulation import Person, Text

app = typer.Typer()


@app.command()
def simulate(
    name: Annotated[str, typer.Argument(help="A name for the new campaign.")],
    files: given.Files,
    spammers: Annotated[
        float, typer.Option(min=0, max=0.9, help="The share of workers who do not read.")
    ] = 0.1,
    people: Annotated[
        list[Person] | None, typer.Option("--with", help="Further people. It can be repeated.")
    ] = None,
    text: Annotated[
        Text | None, typer.Option("--mostly", help="Ask almost only questions with this answer.")
    ] = None,
    from_text: Annotated[
        bool, typer.Option(help="Build the questions from the bare text, as for raw input.")
    ] = False,
    votes: options.Votes = 10,
    threshold: options.Threshold = None,
    rule: options.Rule = Campaign.Rule.THRESHOLD,
    quality_control: options.QualityControl = options.Switch.ON,
    cases: given.Cases = "ガ",
    sample: options.Sample = None,
    seed: options.Seed = 0,
    budget: options.Budget = None,
    model: Annotated[
        str | None, typer.Option(help=f"Ask its least sure questions first. {suggestions.MODEL}")
    ] = None,
) -> None:
    """Create a campaign from an expert corpus, let simulated workers finish it, and print JSON."""
    resolver = suggestions.resolver_named(model) if model else None
    upload = start_simulation(
        user=None,
        files=[(source.name, source.path) for source in given.sources(files)],
        crowd=Crowd(spammers=spammers, from_text=from_text, people=people or [], text=text or ""),
        waits=resolver is not None,
        name=name.strip(),
        **options.voting(votes, threshold, rule, quality_control),
        cases=list(given.parse_cases(cases)),
        sample_size=sample,
        seed=seed,
        budget=budget,
    )
    finish_import(upload)
    if resolver:
        suggestions.finish_ranking(upload.campaign, resolver)
        let_crowd_in(upload.campaign)
    for job in upload.campaign.jobs.filter(kind=Job.Kind.SIMULATE):
        wait_for(job, "Simulating workers")
    print(json.dumps(outcome_of(campaign_named(name)), indent=2))
