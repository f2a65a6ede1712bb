"""A backup: a zip of the database's tables, in a form that any engine can read, and the files.

backup.json     the migrations that were applied, and each table's columns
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
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.db.models import Field, Model

from annotation.selectors.snapshot import snapshot

MANIFEST, TABLES, FILES = "backup.json", "tables/", "files/"
ROWS_AT_ONCE = 200

_OF_THIS_MACHINE = ("address", "broker", "cache", "lock", "piles")
_INCOMPRESSIBLE = (".zip", ".gz", ".xz", ".safetensors", ".pt")


def write_backup(output: IO[bytes]) -> None:
    """It takes no lock, and `output` may be a pipe."""
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        with snapshot():
            _write_tables(archive)
        # A file is written before the row that names it, so none of the snapshot's is missing.
        for path in _kept_paths(settings.HOME):
            method = ZIP_STORED if path.suffix in _INCOMPRESSIBLE else ZIP_DEFLATED
            with suppress(FileNotFoundError):  # it was removed meanwhile
                if not _is_open_as(path, output):
                    archive.write(path, f"{FILES}{path.relative_to(settings.HOME)}", method)


def tables_of(state: ProjectState) -> dict[str, type[Model]]:
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def columns_of(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    fields = model._meta.local_concrete_fields
    return {str(field.column): field for field in fields if not field.generated}


def is_kept(inside_home: PurePath) -> bool:
    first = inside_home.parts[0]
    return not (first in _OF_THIS_MACHINE or ".sqlite3" in first or inside_home.suffix == ".part")


def _is_open_as(path: Path, output: IO[bytes]) -> bool:
    """A backup that copied itself would fill the disk."""
    try:
        return os.path.samestat(path.stat(), os.fstat(output.fileno()))
    except UnsupportedOperation:
        return False


def _write_tables(archive: ZipFile) -> None:
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise ValidationError("There is no data here. Check DAREGA_HOME and DAREGA_DATABASE_URL.")
    if not set(applied) <= loader.graph.nodes.keys():
        raise ValidationError("A later release of Darega made this database. Back up with that.")
    tables = tables_of(loader.project_state(applied))
    columns = {table: list(columns_of(model)) for table, model in tables.items()}
    archive.writestr(MANIFEST, json.dumps({"migrations": applied, "tables": columns}, indent=2))
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    for table, model in tables.items():
        names = [field.attname for field in columns_of(model).values()]
        rows = model._base_manager.order_by("pk").values_list(*names).iterator(ROWS_AT_ONCE)
        member = archive.open(TABLES + table, "w", force_zip64=True)
        with TextIOWrapper(member, "utf-8", "backslashreplace") as lines:
            lines.writelines(f"{encode(row)}\n" for row in rows)


def _as_text(value: object) -> str:
    """As the field's `to_python` reads it. Django's own encoder would round times."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _kept_paths(home: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(home, onerror=_unless_removed, followlinks=True):
        inside = Path(parent).relative_to(home)
        folders[:] = [name for name in folders if is_kept(inside / name)]
        yield from (Path(parent, name) for name in (*folders, *files) if is_kept(inside / name))


def _unless_removed(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
