"""Importing text into a campaign."""

import typer

from annotation.cli import intake_options as given
from annotation.cli.campaign.shell import Name, campaign_named, say, wait_for
from annotation.services.uploading import upload_files

app = typer.Typer()


@app.command("import")
def import_files(
    name: Name,
    files: given.Files,
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    analyser: given.Analyser = "builtin",
) -> None:
    """Add the files' documents and build their questions."""
    upload = upload_files(
        campaign=campaign_named(name),
        files=[(source.name, source.path) for source in given.sources(files)],
        unit=unit,
        text_column=text_column,
        analyser=analyser,
    )
    wait_for(upload.job, "Building questions")
    upload.refresh_from_db()
    say(upload.report)
