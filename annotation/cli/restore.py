"""`darega restore`: fill an empty Darega from a backup."""

import shutil
import sys
from tempfile import TemporaryFile
from typing import Annotated

import typer

from annotation.cli.spinner import working
from annotation.services.backups.restore import restore_backup
from annotation.services.voting.screening import judge_waiting

app = typer.Typer(add_completion=False)


@app.command()
def restore(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="A backup, or - to pipe it in.")],
) -> None:
    """Fill a Darega that has no data from a backup. Stop its site and job runners first."""
    with working("Restoring"):
        if file.seekable():
            restore_backup(file)
        else:
            with TemporaryFile() as copy:  # a zip's index is at its end
                shutil.copyfileobj(file, copy)
                restore_backup(copy)
        judge_waiting()
    print("Restored. Start the site.", file=sys.stderr)
