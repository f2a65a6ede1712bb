"""Erasing workers' personal data from the command line."""

import sys
from typing import Annotated

import typer

from annotation.cli.campaign.shell import Name, campaign_named, say
from annotation.selectors.personal_data import Subject, holdings_of, person_named
from annotation.services import erasure

app = typer.Typer()


@app.command()
def erase(
    name: Name,
    worker: Annotated[
        str | None, typer.Option(help="A pseudonym such as w7, or a marketplace id.")
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="All the workers of a closed campaign.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm it. It cannot be undone.")] = False,
) -> None:
    """Erase marketplace ids, address digests and typed text. Print the files that keep any."""
    if (worker is not None) == everyone:
        sys.exit("Error: give either --worker or --everyone.")
    campaign = campaign_named(name)
    subject = Subject(campaign) if worker is None else person_named(campaign, worker)
    held = holdings_of(subject)
    if yes:
        erasure.erase(subject=subject, user=None)
    whose = ", ".join(subject.pseudonyms) or worker or "everyone"
    say(
        f"{'Erased' if yes else 'Held'} for {whose}: "
        f"marketplace ids {held.marketplace_ids}, addresses {held.addresses}, "
        f"typed answers {held.typed_answers}."
    )
    if held.releases or held.copies:
        say("These files are not changed by erasing, and may hold some of it:")
    for release in held.releases:
        print(f"release {release.number}", release.path, sep="\t")
    for path in held.copies:
        print("copy", path, sep="\t")
    if not yes:
        sys.exit("Error: nothing was erased. To confirm it, add --yes.")
