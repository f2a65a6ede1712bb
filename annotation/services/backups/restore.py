"""Filling an empty Darega from a backup, whichever engine and earlier release made it."""

import filecmp
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.db.models import Model

from annotation.config import home
from annotation.services.backups import archive as backups

# A site that has only been started has rows in these.
_DISPOSABLE = (
    *("django_migrations", "django_content_type", "django_session", "auth_permission", "axes_"),
    *("annotation_invitation", "annotation_runner"),
)


def restore(source: IO[bytes]) -> None:
    """No row is visible until all are, so a restore that failed can simply be run again."""
    try:
        with ZipFile(source) as archive, home.locked(settings.HOME):
            manifest = json.loads(archive.read(backups.MANIFEST))
            _refuse_to_overwrite()
            tables = backups.tables_of(_migrate_to(list(map(tuple, manifest["migrations"]))))
            columns = {table: set(backups.columns_of(model)) for table, model in tables.items()}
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


def _migrate_to(applied: list[tuple[str, str]]) -> ProjectState:
    """Give the empty database the tables that the backup's release had."""
    loader = MigrationLoader(connection)
    if not set(applied) <= loader.graph.nodes.keys():
        raise ValidationError("A later release of Darega made this backup. Upgrade, then restore.")
    if set(applied) != loader.applied_migrations.keys():
        with connection.schema_editor() as editor:  # not every migration can be reversed
            for table in _our_tables():
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
        executor = MigrationExecutor(connection)
        steps = executor.migration_plan(loader.graph.leaf_nodes())
        executor.migrate(None, [s for s in steps if (s[0].app_label, s[0].name) in applied])
    return loader.project_state(applied)


def _our_tables() -> set[str]:
    ours = {"django_migrations", *connection.introspection.django_table_names()}
    return ours.intersection(connection.introspection.table_names())


def _fill_tables(
    archive: ZipFile, tables: dict[str, type[Model]], columns: dict[str, list[str]]
) -> None:
    with connection.cursor() as cursor:
        # Migrations may have added rows, which the backup has too.
        for statement in connection.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)
        for table, model in tables.items():
            with archive.open(backups.TABLES + table) as lines:
                try:
                    for statement, values in _inserts(model, columns[table], lines):
                        cursor.execute(statement, values)
                except (DataError, IntegrityError, ValueError) as error:
                    raise ValidationError(f"A row of {table} was refused: {error}") from error
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _inserts(
    model: type[Model], columns: list[str], lines: IO[bytes]
) -> Iterator[tuple[str, list[Any]]]:
    """Not `bulk_create`, which would stamp each row's `auto_now_add` fields afresh."""
    database = transaction.get_connection()  # `connection` is a proxy, slow for millions of values
    quote = database.ops.quote_name
    fields = [backups.columns_of(model)[column] for column in columns]
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    places = f"({', '.join(['%s'] * len(fields))})"
    while rows := list(map(json.loads, islice(lines, backups.ROWS_AT_ONCE))):
        values = [
            None if value is None else field.get_db_prep_save(field.to_python(value), database)
            for row in rows
            for field, value in zip(fields, row, strict=True)
        ]
        yield head + ", ".join([places] * len(rows)), values


def _unpack_files(archive: ZipFile) -> None:
    members = [member for member in archive.infolist() if member.filename.startswith(backups.FILES)]
    paths = [PurePath(member.filename.removeprefix(backups.FILES)) for member in members]
    if any(path.root or ".." in path.parts for path in paths):
        raise BadZipFile("a file would lie outside the folder")
    for member, inside in zip(members, paths, strict=True):
        if member.is_dir():
            (settings.HOME / inside).mkdir(parents=True, exist_ok=True)
        elif backups.is_kept(inside):
            _unpack(archive, member, settings.HOME / inside)


def _unpack(archive: ZipFile, member: ZipInfo, target: Path) -> None:
    """The same file may be there already, when only the database moves."""
    draft = target.with_name(f"{target.name}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft.touch(0o600)
    try:
        with archive.open(member) as content, draft.open("wb") as copy:
            shutil.copyfileobj(content, copy)
            copy.flush()
            os.fsync(copy)
        is_data = target.exists() and target != settings.HOME / home.SECRET_KEY
        if is_data and not filecmp.cmp(draft, target, shallow=False):
            raise ValidationError(f"{target} would be overwritten. Restore into a new DAREGA_HOME.")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
