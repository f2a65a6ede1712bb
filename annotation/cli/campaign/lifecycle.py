"""Creating, opening, pausing and closing a campaign."""

import json
from typing import Annotated

import typer

from annotation.cli import intake_options as given
from annotation.cli.campaign import options
from annotation.cli.campaign.shell import Name, campaign_named, say
from annotation.models import Campaign
from annotation.selectors.decisions import status_counts
from annotation.selectors.links import workers_link
from annotation.selectors.progress import progress_of
from annotation.services import campaigns

app = typer.Typer()


@app.command()
def create(
    name: Name,
    votes: options.Votes = 10,
    threshold: options.Threshold = None,
    set_size: Annotated[int, typer.Option(help="Questions per set.")] = 10,
    rule: options.Rule = Campaign.Rule.THRESHOLD,
    quality_control: options.QualityControl = options.Switch.ON,
    pass_mark: Annotated[int, typer.Option(help="Right answers needed in practice.")] = 0,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    budget: options.Budget = None,
    sentences: given.Sentences = "3",
    cases: given.Cases = "ガ",
    following: given.Following = 0,
    price: Annotated[int, typer.Option(help="Yen per set.")] = 10,
    time_limit: Annotated[int, typer.Option(help="Minutes per set.")] = 30,
    notice: Annotated[str, typer.Option(help="Shown on the workers' first page.")] = "",
) -> None:
    """Create a campaign, as a draft."""
    campaigns.create_campaign(
        user=None,
        name=name.strip(),
        **options.voting(votes, threshold, rule, quality_control),
        pass_mark=pass_mark,
        sample_size=sample,
        seed=seed,
        budget=budget,
        set_size=set_size,
        sentences=given.parse_sentences(sentences),
        cases=list(given.parse_cases(cases)),
        following=following,
        price_per_set=price,
        time_limit=time_limit,
        notice=notice,
    )
    say(f"Created {name}. Next: darega campaign import")


@app.command("list")
def list_campaigns() -> None:
    """Print each campaign's name and state."""
    for campaign in Campaign.objects.order_by("id"):
        print(campaign.name, campaign.state, sep="\t")


@app.command()
def status(name: Name) -> None:
    """Print progress, cost and decisions as JSON."""
    campaign = campaign_named(name)
    figures = {**progress_of(campaign)._asdict(), "decisions": status_counts(campaign)}
    print(json.dumps({"state": campaign.state, **figures}, indent=2))


@app.command("open")
def open_campaign(name: Name) -> None:
    """Open the campaign, and print the workers' link."""
    print(workers_link(_set_state(name, Campaign.State.OPEN)))


@app.command()
def pause(name: Name) -> None:
    """Give out no new sets for now."""
    _set_state(name, Campaign.State.PAUSED)


@app.command()
def close(name: Name) -> None:
    """Give out no more sets, and decide unfinished questions on the votes they have."""
    _set_state(name, Campaign.State.CLOSED)


@app.command()
def threshold(name: Name, level: float) -> None:
    """Change the votes that an answer needs; under the other rules, the confidence level."""
    campaigns.change_level(campaign=campaign_named(name), user=None, level=level)


def _set_state(name: str, state: Campaign.State) -> Campaign:
    return campaigns.set_state(campaign=campaign_named(name), user=None, state=state)
