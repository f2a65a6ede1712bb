"""Creating, opening, closing, archiving and deleting a campaign."""

import json
import math
import sys
from typing import Annotated

import typer

from annotation.cli import intake_options as given
from annotation.cli.campaign import options
from annotation.cli.campaign.shell import Name, campaign_named, say
from annotation.models import Campaign
from annotation.selectors.addresses import held_back_by_addresses
from annotation.selectors.contents import contents_of
from annotation.selectors.decisions import status_counts
from annotation.selectors.links import workers_link
from annotation.selectors.progress import hourly_wage, progress_of
from annotation.services import campaigns, deletion

app = typer.Typer()


@app.command()
def create(
    name: Name,
    votes: options.Votes = 10,
    threshold: options.Threshold = None,
    set_size: options.SetSize = 10,
    rule: options.Rule = Campaign.Rule.THRESHOLD,
    quality_control: options.QualityControl = options.Switch.ON,
    shared_network: options.SharedNetwork = options.Switch.OFF,
    pass_mark: options.PassMark = 0,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    budget: options.Budget = None,
    sentences: options.Sentences = None,
    cases: given.Cases = "ガ",
    following: given.Following = 0,
    keep_speaker_names: options.KeepSpeakerNames = options.Switch.OFF,
    price: options.Price = 10,
    fee: options.Fee = 0,
    time_limit: options.TimeLimit = 30,
    notice: options.Notice = "",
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
        **({} if sentences is None else {"sentences": given.parse_sentences(sentences)}),
        cases=list(given.parse_cases(cases)),
        following=following,
        price_per_set=price,
        fee=fee,
        shared_network=shared_network == options.Switch.ON,
        keep_speaker_names=keep_speaker_names == options.Switch.ON,
        time_limit=time_limit,
        notice=notice,
    )
    say(f"Created {name}. Next: darega campaign import")


@app.command("list")
def list_campaigns(
    archived: Annotated[bool, typer.Option("--archived", help="List the archive instead.")] = False,
) -> None:
    """Print each campaign's name and state."""
    for campaign in Campaign.objects.filter(archived=archived, deleted=False).order_by("id"):
        print(campaign.name, campaign.state, sep="\t")


@app.command()
def status(name: Name) -> None:
    """Print progress, cost and decisions as JSON."""
    campaign = campaign_named(name)
    figures = {
        **progress_of(campaign)._asdict(),
        "hourly_wage": hourly_wage(campaign),
        "held_back_by_addresses": held_back_by_addresses(campaign),
        "decisions": status_counts(campaign),
    }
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
def archive(
    name: Name,
    undo: Annotated[bool, typer.Option("--undo", help="Take it out of the archive.")] = False,
) -> None:
    """Close the campaign and take it out of the list. Everything in it is kept."""
    campaigns.set_archived(campaign=campaign_named(name), user=None, archived=not undo)


@app.command()
def delete(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Without it, only say what would go.")] = False,
) -> None:
    """Delete the campaign for good, with its texts, votes, releases and models."""
    campaign = campaign_named(name)
    counts = contents_of(campaign)._asdict().items()
    held = ", ".join(f"{kind.replace('_', ' ')}: {count:,}" for kind, count in counts if count)
    if not yes:
        sys.exit(f"Error: add --yes to delete {campaign.name} for good ({held or 'empty'}).")
    deletion.delete_campaign(campaign=campaign, typed_name=campaign.name, seconds=math.inf)
    say(f"Deleted {campaign.name} ({held or 'empty'}).")


def _set_state(name: str, state: Campaign.State) -> Campaign:
    return campaigns.set_state(campaign=campaign_named(name), user=None, state=state)
