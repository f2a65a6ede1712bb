"""`darega backup`: save all data in one file."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from django.conf import settings
from django.db import connection

from annotation.cli.spinner import working
from annotation.selectors.health import faults_of
from annotation.services.backups.archive import note_backup, write_backup

app = typer.Typer(add_completion=False)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new zip file, or - for standard output.")],
) -> None:
    """Save the database and the files, while voting goes on. The backup holds every secret."""
    if connection.vendor == "sqlite":
        _allow_for_a_full_disk()
    if str(file) == "-":
        if sys.stdout.isatty():
            sys.exit("Error: send the output to a file. In Compose, that needs `exec -T`.")
        write_backup(sys.stdout.buffer)
        sys.stdout.flush()
        note_backup("standard output")
    else:
        _save(file)
        note_backup(str(file.resolve()))
    if fault := faults_of(["files"]).get("files"):
        sys.exit(f"Error: the backup is not whole. {fault.problem} {fault.remedy}")


def _allow_for_a_full_disk() -> None:
    """Have SQLite opened exclusively if there is no room for its shared memory file.

    That keeps nobody out: had anyone the database open, the file would be there.
    """
    database = Path(connection.settings_dict["NAME"])
    try:
        with closing(sqlite3.connect(database)) as probe:
            probe.execute("PRAGMA schema_version")
    except sqlite3.OperationalError:
        connection.settings_dict["NAME"] = f"{database.as_uri()}?vfs=unix-excl"


def _save(file: Path) -> None:
    if file.exists():
        sys.exit(f"Error: {file} exists. Name a new file.")
    if file.resolve().is_relative_to(settings.HOME):
        sys.exit(f"Error: a backup inside {settings.HOME} would be lost with it. Put it elsewhere.")
    draft = file.with_name(f"{file.name}.{os.getpid()}.part")
    draft.touch(0o600)
    try:
        with draft.open("wb") as output, working("Saving"):
            write_backup(output)
            output.flush()
            os.fsync(output)
        draft.rename(file)
    finally:
        draft.unlink(missing_ok=True)
    print(f"Saved {file}. It holds every link and code, so keep it private.", file=sys.stderr)
