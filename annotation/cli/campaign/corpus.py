"""Getting a campaign's corpus out: exports and releases."""

import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from annotation.cli.campaign import erasure
from annotation.cli.campaign.shell import Name, Output, campaign_named, say, wait_for, write
from annotation.models import Campaign, Release, Vote
from annotation.selectors import exports, vote_exports
from annotation.selectors.releases import public_link, written_releases
from annotation.selectors.snapshot import snapshot
from annotation.services.releases import completing, publishing

app = typer.Typer()
app.add_typer(erasure.app)

FORMATS: dict[str, Callable[[Campaign], Iterator[str]]] = {
    "jsonl": exports.question_lines,
    "documents": exports.document_lines,
    "knp": exports.knp_documents,
    "knp-completed": exports.completed_documents,
    "conllu": exports.conllu_documents,
    "votes": partial(vote_exports.vote_lines, standings=[Vote.Standing.COUNTED]),
    "uncounted-votes": partial(vote_exports.vote_lines, standings=vote_exports.UNCOUNTED),
    "options": vote_exports.option_lines,
}
Format = StrEnum("Format", {name: name for name in FORMATS})  # type: ignore[misc]
ReleaseNumber = Annotated[int, typer.Argument(help="As `darega campaign releases` lists it.")]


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
def publish(
    name: Name,
    licence: Annotated[
        str, typer.Option("--licence", "--license", help="For the data card, such as 'CC BY 4.0'.")
    ] = "",
) -> None:
    """Make the next numbered release, and print the path of its zip file."""
    release = publishing.publish(campaign=campaign_named(name), user=None, licence=licence)
    wait_for(release.job, "Writing the release")
    print(release.path)


@app.command("releases")
def list_releases(name: Name) -> None:
    """Print each release's number, labels, public link if it has one, and path."""
    for release in written_releases(campaign_named(name)).order_by("number"):
        link = public_link(release) or "private"
        print(release.number, release.counts["accepted"], link, release.path, sep="\t")


@app.command()
def complete_release(name: Name, number: ReleaseNumber) -> None:
    """Add the built-in resolver's tags to a release's KNP, and print the path of that zip file."""
    release = _release_numbered(name, number)
    wait_for(completing.request_completion(release=release), "Resolving")
    print(release.completed_path)


@app.command()
def delete_release(
    name: Name,
    number: ReleaseNumber,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm it. It cannot be undone.")] = False,
) -> None:
    """Delete a release, with its files and its public page."""
    release = _release_numbered(name, number)
    if not yes:
        sys.exit(f"Error: this deletes {release.path} for good. To confirm it, add --yes.")
    publishing.delete_release(release=release, user=None)
    say(f"Deleted release {number}.")


def _release_numbered(name: str, number: int) -> Release:
    release = campaign_named(name).releases.filter(number=number).first()
    if release is None:
        sys.exit(f"Error: there is no release {number}. `darega campaign releases` shows all.")
    return release
