"""Getting a campaign's corpus out."""

from enum import StrEnum
from typing import Annotated

import typer

from annotation.cli.campaign.shell import Name, Output, campaign_named, wait_for, write
from annotation.selectors.exports import FORMATS
from annotation.selectors.snapshot import snapshot
from annotation.services.releases import publishing

app = typer.Typer()

Format = StrEnum("Format", {name: name for name in FORMATS})  # type: ignore[misc]


@app.command()
def export(
    name: Name,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = Format("jsonl"),  # noqa: B008
    output: Output = None,
) -> None:
    """Print the campaign as it stands, unfinished questions included."""
    with snapshot():
        write(FORMATS[format](campaign_named(name)), output)


@app.command()
def publish(name: Name) -> None:
    """Make the next numbered release, and print the path of its zip file."""
    release = publishing.publish(campaign=campaign_named(name), user=None)
    wait_for(release.job, "Writing the release")
    print(release.path)
