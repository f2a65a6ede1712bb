"""The settings that `create` and `simulate` both take."""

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


def voting(votes: int, threshold: int | None, rule: str, quality_control: Switch) -> dict[str, Any]:
    return {
        "quota": votes,
        "threshold": threshold,
        "rule": rule,
        "quality_control": quality_control == Switch.ON,
    }
