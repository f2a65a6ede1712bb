"""Commands that import text into a campaign, read it again, cancel that, or remove it."""

import signal
import sys
from typing import Annotated

import typer

from annotation.cli import intake_options as given
from annotation.cli.campaign.shell import Name, campaign_named, say, wait_for
from annotation.models import Job, Upload
from annotation.selectors.uploads import removal_of
from annotation.services.texts import uploads
from nlp.intake.report import Report

app = typer.Typer()

UploadNumber = Annotated[
    int,
    typer.Argument(metavar="UPLOAD", help="Its number, as `darega campaign uploads` prints it."),
]
_EXPERT_HELP = "The files' <rel> tags are experts' answers, to compare with."


@app.command("import")
def import_files(
    context: typer.Context,
    name: Name,
    files: given.Files,
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    header_row: given.HeaderRow = None,
    title_column: given.TitleColumn = None,
    keep_columns: given.KeepColumns = None,
    dialogue: given.Dialogue = None,
    speaker_column: given.SpeakerColumn = None,
    dialogue_column: given.DialogueColumn = None,
    analyser: given.Analyser = "builtin",
    expert: Annotated[bool, typer.Option(help=_EXPERT_HELP)] = False,
) -> None:
    """Add the files' documents and build their questions. Ctrl-C cancels it and leaves nothing."""
    upload = uploads.upload_files(
        campaign=campaign_named(name),
        files=[(source.name, source.path) for source in given.sources(files)],
        analyser=analyser,
        expert=expert,
        **given.reading_options(context),
    )
    finish_import(upload)


@app.command("uploads")
def list_uploads(name: Name) -> None:
    """Print each upload's number, state, count of documents, and files."""
    for upload in campaign_named(name).uploads.select_related("job").order_by("id"):
        print(upload.id, upload.job.state, upload.documents.count(), *upload.files, sep="\t")


@app.command()
def read_again(
    context: typer.Context,
    name: Name,
    upload: UploadNumber,
    file: Annotated[
        str | None, typer.Option(help="A file of the report, if the options are for it alone.")
    ] = None,
    unit: given.Unit = None,
    text_column: given.TextColumn = None,
    header_row: given.HeaderRow = None,
    title_column: given.TitleColumn = None,
    keep_columns: given.KeepColumns = None,
    dialogue: given.Dialogue = None,
    speaker_column: given.SpeakerColumn = None,
    dialogue_column: given.DialogueColumn = None,
    expert: Annotated[bool | None, typer.Option(help=_EXPERT_HELP)] = None,
) -> None:
    """Read an upload again, with these options changed and the campaign's present settings."""
    stored = _upload_numbered(name, upload)
    uploads.import_again(upload=stored, file=file, expert=expert, **given.reading_options(context))
    finish_import(stored)


@app.command()
def cancel_import(name: Name) -> None:
    """Cancel the campaign's imports that are waiting or running, and remove what they added."""
    unfinished = list(campaign_named(name).uploads.filter(job__state__in=Job.UNFINISHED))
    for upload in unfinished:
        _cancel(upload)
    if not unfinished:
        say("No import is waiting or running.")


@app.command()
def remove_upload(
    name: Name,
    upload: UploadNumber,
    yes: Annotated[bool, typer.Option("--yes", help="Without it, only say what would go.")] = False,
) -> None:
    """Delete an upload, with the documents that no other upload holds."""
    stored = _upload_numbered(name, upload)
    uploads.prepare_removal(upload=stored)
    documents, questions, reviews, repeated = removal_of(stored)
    going = f"documents: {documents}, questions: {questions}, reviews: {reviews}"
    staying = f"; documents that stay, since another upload holds them: {repeated}"
    effect = f"upload {upload} ({going}{staying if repeated else ''})"
    if not yes:
        sys.exit(f"Error: add --yes to remove {effect}.")
    uploads.remove_upload(upload=stored)
    say(f"Removed {effect}.")


def finish_import(upload: Upload) -> None:
    """See the upload's import through and print its report. If interrupted, cancel it."""
    on_termination = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        wait_for(upload.job, "Building questions")
    except KeyboardInterrupt:
        _cancel(upload)
        raise typer.Exit(128 + signal.SIGINT) from None
    finally:
        signal.signal(signal.SIGTERM, on_termination)
    if upload.job.state == Job.State.CANCELLED:
        sys.exit("Error: the import was cancelled from elsewhere.")
    upload.refresh_from_db()
    given.conclude(Report(**upload.report or {}), upload.options.get("unit"))


def _cancel(upload: Upload) -> None:
    uploads.cancel_import(upload=upload)
    say(f"Cancelled the import of {', '.join(upload.files[:3])}. Nothing of it was added.")
    if upload.report is not None and not upload.ready:
        say(f"Their earlier documents are gone until you run read-again for upload {upload.id}.")


def _upload_numbered(name: str, number: int) -> Upload:
    upload = campaign_named(name).uploads.filter(id=number).first()
    if upload is None:
        sys.exit(f"Error: there is no upload {number}. `darega campaign uploads` shows all.")
    return upload
