"""Running the plain SQL of `statements`, on SQLite and PostgreSQL alike."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from django.db.models.base import ModelState

Row = TypeVar("Row", bound=Model)


def run(statement: str, *values: object) -> list[tuple[Any, ...]]:
    """A list or set of ids fills one `%s`. JSON goes in and comes out as text."""
    connection = connections[DEFAULT_DB_ALIAS]
    marks = []
    flat: list[Any] = []
    for value in values:
        if isinstance(value, datetime):
            value = connection.ops.adapt_datetimefield_value(value)
        # SQL has no empty list, and no row has the id 0.
        items = (value or [0]) if isinstance(value, list | set) else [value]
        marks.append(", ".join(["%s"] * len(items)))
        flat += items
    with connection.cursor() as cursor:
        cursor.execute(statement % tuple(marks), flat)
        return cursor.fetchall() if cursor.description else []


def run_each(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Its executemany takes a round trip a row.
            from psycopg2.extras import execute_batch  # type: ignore[import-untyped]

            execute_batch(cursor, statement, rows)
        else:
            cursor.executemany(statement, rows)


def load(
    model: type[Row], condition: str, *values: object, only: tuple[str, ...] = ()
) -> list[Row]:
    """The model's rows that meet an SQL condition."""
    connection = connections[DEFAULT_DB_ALIAS]
    select, names, converters = _reading_of(model, only)
    loaded = []
    for row in map(list, run(f"{select} WHERE {condition}", *values)):
        for position, column, convert in converters:
            row[position] = convert(row[position], column, connection)
        # As unpickling does it: `Model.__init__` takes longer than the query.
        instance = model.__new__(model)
        instance.__dict__.update(zip(names, row, strict=True), _state=_loaded_state())
        loaded.append(instance)
    return loaded


def save(instance: Model) -> None:
    """`Model.save`, but quick for a new row. The model has no generated column."""
    if instance.pk:
        instance.save()
        return
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in instance._meta.fields if not field.primary_key]
    columns = ", ".join([f'"{field.column}"' for field in fields])
    values = [f.get_db_prep_save(f.pre_save(instance, True), connection) for f in fields]
    statement = f"INSERT INTO {instance._meta.db_table} ({columns}) VALUES (%s) RETURNING id"
    ((instance.pk,),) = run(statement, values)
    instance._state = _loaded_state()


def _loaded_state() -> ModelState:
    state = ModelState()
    state.adding, state.db = False, DEFAULT_DB_ALIAS
    return state


@cache
def _reading_of(
    model: type[Model], only: tuple[str, ...]
) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    """What the ORM, `raw` included, works out anew for every query."""
    rows = model._default_manager.all()
    compiler = (rows.only(*only) if only else rows).query.get_compiler(DEFAULT_DB_ALIAS)
    select, _ = compiler.as_sql()
    columns: list[Any] = [column for column, *_ in compiler.select]
    converters = [
        (position, column, convert)
        for position, (functions, column) in compiler.get_converters(columns).items()
        for convert in functions
    ]
    return select, [column.target.attname for column in columns], converters
