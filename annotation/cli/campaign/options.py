"""The options by which `create`, `set` and `simulate` take a campaign's settings."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from annotation.models import Campaign


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


Votes = Annotated[int, typer.Option(help="Votes per question; the most, if adaptive.")]
Threshold = Annotated[
    int | None,
    typer.Option(help="The votes that an answer needs.", show_default="half of the votes"),
]
Rule = Annotated[Campaign.Rule, typer.Option(case_sensitive=False, help="How votes decide.")]
QualityControl = Annotated[
    Switch, typer.Option(case_sensitive=False, help="Practice, checks, and stopping poor work.")
]
Sample = Annotated[int | None, typer.Option(help="Ask only this many questions, at random.")]
Seed = Annotated[int, typer.Option(help="The seed of all that is random.")]
Budget = Annotated[int | None, typer.Option(help="Give out no sets beyond this many yen.")]
SetSize = Annotated[int, typer.Option(help="Questions per set.")]
Price = Annotated[int, typer.Option(help="Yen per set.")]
Fee = Annotated[float, typer.Option(help="The marketplace's fee in percent, for the estimate.")]
TimeLimit = Annotated[int, typer.Option(help="Minutes per set.")]
Notice = Annotated[str, typer.Option(help="Shown on the workers' first page.")]
PassMark = Annotated[int, typer.Option(help="Right answers needed in practice.")]
SharedNetwork = Annotated[
    Switch,
    typer.Option(
        case_sensitive=False, help="Workers at one address are different people, as in a class."
    ),
]
KeepSpeakerNames = Annotated[
    Switch,
    typer.Option(case_sensitive=False, help="Off gives a dialogue's speakers neutral names."),
]
Sentences = Annotated[
    str | None,
    typer.Option(
        metavar="N|all",
        help="Cut raw text after this many sentences.",
        show_default="3, but dialogues stay whole",
    ),
]


def voting(votes: int, threshold: int | None, rule: str, quality_control: Switch) -> dict[str, Any]:
    return {
        "quota": votes,
        "threshold": threshold,
        "rule": rule,
        "quality_control": quality_control == Switch.ON,
    }
