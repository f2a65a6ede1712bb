"""Filling an empty Darega from a backup, whichever engine and earlier release made it."""

import filecmp
import json
import os
import shutil
import zlib
from collections.abc import Iterator, Sequence
from io import TextIOWrapper
from itertools import chain, islice, starmap
from pathlib import Path, PurePath
from types import NoneType
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import (
    BooleanField,
    CharField,
    Field,
    ForeignKey,
    IntegerField,
    Model,
    TextField,
)

from annotation.config import home, schema
from annotation.services.backups.archive import (
    FILES,
    FORMAT,
    MANIFEST,
    ROWS_AT_ONCE,
    TABLES,
    columns_of,
    is_kept,
    tables_of,
)
from nlp.versions import refuse_newer_format

_OURS = ("annotation_", "auth_", "axes_", "django_")
# A site that has only been started has rows in these.
_DISPOSABLE = (
    *("django_migrations", "django_content_type", "django_session", "auth_permission", "axes_"),
    *("annotation_invitation", "annotation_runner"),
)
# The fields that would hand a value of this type to the database unchanged.
_TAKEN_AS_IT_IS: dict[type, tuple[type, ...]] = {
    int: (IntegerField, ForeignKey),
    str: (CharField, TextField),
    bool: (BooleanField,),
}


def restore_backup(source: IO[bytes]) -> None:
    """Load a backup's rows and files, and then migrate them to this release.

    No row is visible until all are, so a restore that failed can simply be run again.
    """
    try:
        with ZipFile(source) as archive, home.locked(settings.HOME):
            manifest = json.loads(archive.read(MANIFEST))
            refuse_newer_format(
                found=manifest.get("format", 1),
                newest=FORMAT,
                written_by=manifest.get("darega", "0.1.0"),
                file="",
            )
            _refuse_to_overwrite()
            tables = tables_of(_migrate_to(list(map(tuple, manifest["migrations"]))))
            columns = {table: set(columns_of(model)) for table, model in tables.items()}
            if columns != {table: set(names) for table, names in manifest["tables"].items()}:
                raise ValidationError("The backup's tables are not those of any Darega release.")
            with transaction.atomic():
                _fill_tables(archive, tables, manifest["tables"])
                _unpack_files(archive)
            call_command("migrate", verbosity=0)
    except (BadZipFile, EOFError, KeyError, json.JSONDecodeError, zlib.error) as error:
        raise ValidationError(
            "This is not a whole backup. Copy the file again, or make one with `darega backup`."
        ) from error


def _refuse_to_overwrite() -> None:
    with connection.cursor() as cursor:
        for table in _our_tables():
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchall() and not table.startswith(_DISPOSABLE):
                raise ValidationError(
                    "This Darega has data already, and nothing was changed. Restore into a new "
                    "DAREGA_HOME, and on PostgreSQL a new database."
                )


def _migrate_to(applied: list[schema.Name]) -> list[Migration]:
    """Give the empty database the tables that the backup's release had, and return the steps."""
    if not schema.are_known(applied):
        raise ValidationError("A later release of Darega made this backup. Upgrade, then restore.")
    recorder = MigrationRecorder(connection)
    if set(applied) == recorder.applied_migrations().keys():
        return schema.applied_in_order(MigrationExecutor(connection))
    with connection.schema_editor() as editor:  # not every migration can be reversed
        for table in _our_tables():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    recorder = MigrationRecorder(connection)  # the first remembers that it had its table
    recorder.ensure_schema()
    # Django chooses between a squashed migration and its parts by what is recorded as applied.
    with transaction.atomic():
        for app, name in applied:
            recorder.record_applied(app, name)
        executor = MigrationExecutor(connection)
        recorder.flush()
    steps, state = schema.applied_in_order(executor), ProjectState()
    for migration in steps:
        state = executor.apply_migration(state, migration)
    return steps


def _our_tables() -> list[str]:
    """The database's tables that any release of Darega made."""
    return [name for name in connection.introspection.table_names() if name.startswith(_OURS)]


def _fill_tables(
    archive: ZipFile, tables: dict[str, type[Model]], columns: dict[str, list[str]]
) -> None:
    with connection.cursor() as cursor:
        # Migrations may have added rows, which the backup has too.
        for statement in connection.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)
        for table, model in tables.items():
            with TextIOWrapper(archive.open(TABLES + table), "utf-8") as lines:
                try:
                    for statement, values in _inserts(model, columns[table], lines):
                        cursor.execute(statement, values)
                except (DataError, IntegrityError, ValueError) as error:
                    raise ValidationError(f"A row of {table} was refused: {error}") from error
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _inserts(
    model: type[Model], columns: list[str], lines: IO[str]
) -> Iterator[tuple[str, list[Any]]]:
    """INSERT statements for the rows. `bulk_create` would stamp `auto_now_add` fields afresh."""
    quote = connection.ops.quote_name
    fields = [columns_of(model)[column] for column in columns]
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    places = f"({', '.join(['%s'] * len(fields))})"
    while batch := list(islice(lines, ROWS_AT_ONCE)):
        rows = json.loads(f"[{','.join(batch)}]")
        by_column = starmap(_prepared, zip(fields, zip(*rows, strict=True), strict=True))
        values = chain.from_iterable(zip(*by_column, strict=True))
        yield head + ", ".join([places] * len(rows)), list(values)


def _prepared(field: "Field[Any, Any]", values: Sequence[Any]) -> Sequence[Any]:
    """One column's values as the database takes them. A value that does not fit it raises."""
    types = set(map(type, values)) - {NoneType}
    if all(isinstance(field, _TAKEN_AS_IT_IS.get(kind, ())) for kind in types):
        return values
    database = transaction.get_connection()  # `connection` is a proxy, slow for millions of values
    return [
        None if value is None else field.get_db_prep_save(field.to_python(value), database)
        for value in values
    ]


def _unpack_files(archive: ZipFile) -> None:
    members = [member for member in archive.infolist() if member.filename.startswith(FILES)]
    paths = [PurePath(member.filename.removeprefix(FILES)) for member in members]
    if any(path.root or ".." in path.parts for path in paths):
        raise BadZipFile("a file would lie outside the folder")
    for member, inside in zip(members, paths, strict=True):
        if member.is_dir():
            (settings.HOME / inside).mkdir(0o700, parents=True, exist_ok=True)
        elif is_kept(inside):
            _unpack(archive, member, settings.HOME / inside)


def _unpack(archive: ZipFile, member: ZipInfo, target: Path) -> None:
    """Write one file whole. An identical one may be there already, when only the database moves."""
    replaceable = (settings.HOME / home.SECRET_KEY, settings.HOME / home.BACKUP_LOG)
    draft = target.with_name(f"{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.touch(0o600)
    try:
        with archive.open(member) as content, draft.open("wb") as copy:
            shutil.copyfileobj(content, copy)
            copy.flush()
            os.fsync(copy)
        is_data = target.exists() and target not in replaceable
        if is_data and not filecmp.cmp(draft, target, shallow=False):
            raise ValidationError(f"{target} would be overwritten. Restore into a new DAREGA_HOME.")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
