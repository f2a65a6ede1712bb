"""Changing a campaign's settings from the command line."""

import json
from typing import Annotated, Any

import typer

from annotation.cli import intake_options as given
from annotation.cli.campaign import options
from annotation.cli.campaign.shell import Name, campaign_named
from annotation.services import campaigns

app = typer.Typer()

UNCHANGED: Any = None


@app.command("set")
def set_settings(
    name: Name,
    votes: options.Votes = UNCHANGED,
    threshold: options.Threshold = UNCHANGED,
    set_size: options.SetSize = UNCHANGED,
    rule: options.Rule = UNCHANGED,
    quality_control: options.QualityControl = UNCHANGED,
    shared_network: options.SharedNetwork = UNCHANGED,
    pass_mark: options.PassMark = UNCHANGED,
    sample: options.Sample = UNCHANGED,
    seed: options.Seed = UNCHANGED,
    budget: options.Budget = UNCHANGED,
    sentences: options.Sentences = UNCHANGED,
    cases: given.Cases = UNCHANGED,
    following: given.Following = UNCHANGED,
    keep_speaker_names: options.KeepSpeakerNames = UNCHANGED,
    price: options.Price = UNCHANGED,
    fee: options.Fee = UNCHANGED,
    time_limit: options.TimeLimit = UNCHANGED,
    notice: options.Notice = UNCHANGED,
    no_sample: Annotated[bool, typer.Option("--no-sample", help="Ask all the questions.")] = False,
    no_budget: Annotated[bool, typer.Option("--no-budget", help="Lift the budget.")] = False,
) -> None:
    """Change the settings that are given, and print all the settings as JSON."""
    values = {
        "quota": votes,
        "threshold": threshold,
        "set_size": set_size,
        "rule": rule,
        "pass_mark": pass_mark,
        "sample_size": sample,
        "seed": seed,
        "budget": budget,
        "following": following,
        "price_per_set": price,
        "fee": fee,
        "time_limit": time_limit,
        "notice": notice,
    }
    switches = {
        "quality_control": quality_control,
        "shared_network": shared_network,
        "keep_speaker_names": keep_speaker_names,
    }
    changes: dict[str, Any] = {key: value for key, value in values.items() if value is not None}
    changes |= {key: switch == options.Switch.ON for key, switch in switches.items() if switch}
    if sentences is not None:
        changes["sentences"] = given.parse_sentences(sentences)
    if cases is not None:
        changes["cases"] = list(given.parse_cases(cases))
    if no_sample:
        changes["sample_size"] = None
    if no_budget:
        changes["budget"] = None
    campaign = campaigns.change_settings(campaign=campaign_named(name), user=None, **changes)
    settings = {key: getattr(campaign, key) for key in campaigns.SETTINGS}
    print(json.dumps(settings, ensure_ascii=False, indent=2))


@app.command()
def threshold(name: Name, level: float) -> None:
    """Change the votes that an answer needs; under the other rules, the confidence level."""
    campaigns.change_level(campaign=campaign_named(name), user=None, level=level)
