"""Running the plain SQL of `statements`, on SQLite and PostgreSQL alike."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

Row = TypeVar("Row", bound=Model)


def run(statement: str, *values: object) -> list[tuple[Any, ...]]:
    """A list or set of ids fills one `%s`. JSON goes in and comes out as text."""
    connection = connections[DEFAULT_DB_ALIAS]
    marks, flat = [], []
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


def run_each(statement: str, rows: Iterable[Sequence[Any]]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            from psycopg2.extras import execute_batch  # its executemany takes a round trip a row

            execute_batch(cursor, statement, rows)
        else:
            cursor.executemany(statement, rows)


def load(model: type[Row], condition: str, *values: object) -> list[Row]:
    """The model's rows that meet an SQL condition."""
    connection = connections[DEFAULT_DB_ALIAS]
    select, names, converters = _reading_of(model)
    loaded = []
    for row in map(list, run(f"{select} WHERE {condition}", *values)):
        for position, column, convert in converters:
            row[position] = convert(row[position], column, connection)
        loaded.append(model.from_db(DEFAULT_DB_ALIAS, names, row))
    return loaded


@cache
def _reading_of(model: type[Model]) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    """What the ORM, `raw` included, works out anew for every query."""
    compiler = model._default_manager.all().query.get_compiler(DEFAULT_DB_ALIAS)
    select, _ = compiler.as_sql()
    columns: list[Any] = [column for column, *_ in compiler.select]
    converters = [
        (position, column, convert)
        for position, (functions, column) in compiler.get_converters(columns).items()
        for convert in functions
    ]
    return select, [column.target.attname for column in columns], converters
