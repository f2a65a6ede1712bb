"""Writing a backup: a zip of the files, and of the tables in a form that any engine can read.

backup.json     its format, the versions that wrote it, the migrations, and each table's columns
tables/NAME     a JSON array for each row
files/PATH      what was under DAREGA_HOME
"""

import json
import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from io import TextIOWrapper, UnsupportedOperation
from pathlib import Path, PurePath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Field, Model
from django.utils import timezone

from annotation.config import home, schema
from annotation.selectors.snapshot import snapshot
from nlp.analysis.weights import fingerprint
from nlp.versions import VERSION

FORMAT = 2  # format 1 differs only in that it does not name its format or versions
MANIFEST, TABLES, FILES = "backup.json", "tables/", "files/"
ROWS_AT_ONCE = 200

_OF_THIS_MACHINE = ("address", "broker", "cache", "lock", "piles", home.BEFORE_UPGRADE)
_INCOMPRESSIBLE = (".zip", ".gz", ".xz", ".safetensors", ".pt")


def write_backup(output: IO[bytes]) -> None:
    """Write all data, as of one moment. It takes no lock, and `output` may be a pipe."""
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        with snapshot():
            _write_tables(archive)
        # A file is written before the row that names it, so none of the snapshot's is missing.
        for path in _kept_paths(settings.HOME):
            method = ZIP_STORED if path.suffix in _INCOMPRESSIBLE else ZIP_DEFLATED
            with suppress(FileNotFoundError):  # it was removed meanwhile
                if not _is_open_as(path, output):
                    archive.write(path, f"{FILES}{path.relative_to(settings.HOME)}", method)


def note_backup(place: str) -> None:
    """Record where a backup went, so that erasing personal data can name the copies."""
    log = settings.HOME / home.BACKUP_LOG
    # On a full disk, the backup matters more than the note.
    with suppress(OSError), open(log, "a", encoding="utf-8", opener=home.private_opener) as lines:
        print(timezone.now().isoformat(), " ".join(place.split("\n")), sep="\t", file=lines)


def tables_of(migrations: list[Migration]) -> dict[str, type[Model]]:
    """The models as these migrations leave them, by their tables' names."""
    state = ProjectState()
    for migration in migrations:
        migration.mutate_state(state, preserve=False)
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def columns_of(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    fields = model._meta.local_concrete_fields
    return {str(field.column): field for field in fields if not field.generated}


def is_kept(inside_home: PurePath) -> bool:
    """Whether a path under DAREGA_HOME belongs in a backup."""
    first = inside_home.parts[0]
    return not (first in _OF_THIS_MACHINE or ".sqlite3" in first or inside_home.suffix == ".part")


def _is_open_as(path: Path, output: IO[bytes]) -> bool:
    """Whether the path is the backup being written, which would fill the disk by copying itself."""
    try:
        return os.path.samestat(path.stat(), os.fstat(output.fileno()))
    except UnsupportedOperation:
        return False


def _write_tables(archive: ZipFile) -> None:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    if not applied:
        raise ValidationError("There is no data here. Check DAREGA_HOME and DAREGA_DATABASE_URL.")
    if not schema.are_known(applied):
        raise ValidationError("A later release of Darega made this database. Back up with that.")
    tables = tables_of(schema.applied_in_order(MigrationExecutor(connection)))
    columns = {table: list(columns_of(model)) for table, model in tables.items()}
    versions = {"format": FORMAT, "darega": VERSION, "analyser": fingerprint()}
    manifest = versions | {"migrations": applied, "tables": columns}
    archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    for table, model in tables.items():
        names = [field.attname for field in columns_of(model).values()]
        rows = model._base_manager.order_by("pk").values_list(*names).iterator(ROWS_AT_ONCE)
        member = archive.open(TABLES + table, "w", force_zip64=True)
        with TextIOWrapper(member, "utf-8", "backslashreplace") as lines:
            lines.writelines(f"{encode(row)}\n" for row in rows)


def _as_text(value: object) -> str:
    """A value as its field's `to_python` reads it. Django's own encoder would round times."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _kept_paths(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder, onerror=_unless_removed, followlinks=True):
        inside = Path(parent).relative_to(folder)
        folders[:] = [name for name in folders if is_kept(inside / name)]
        yield from (Path(parent, name) for name in (*folders, *files) if is_kept(inside / name))


def _unless_removed(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
