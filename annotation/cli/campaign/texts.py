"""Importing text into a campaign."""

from typing import Annotated

import typer

from annotation.cli import intake_options as given
from annotation.cli.campaign.shell import Name, campaign_named, wait_for
from annotation.models import Upload
from annotation.services.texts.uploads import upload_files
from nlp.intake.report import Report

app = typer.Typer()


@app.command("import")
def import_files(
    name: Name,
    files: given.Files,
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    analyser: given.Analyser = "builtin",
    expert: Annotated[
        bool, typer.Option(help="The files' <rel> tags are experts' answers, to compare with.")
    ] = False,
) -> None:
    """Add the files' documents and build their questions."""
    upload = upload_files(
        campaign=campaign_named(name),
        files=[(source.name, source.path) for source in given.sources(files)],
        unit=unit,
        text_column=text_column,
        analyser=analyser,
        expert=expert,
    )
    finish_import(upload)


def finish_import(upload: Upload) -> None:
    wait_for(upload.job, "Building questions")
    upload.refresh_from_db()
    given.conclude(Report(**upload.report or {}), upload.options.get("unit"))
