"""Running plain SQL, on SQLite and PostgreSQL alike.

It is for the few frequent statements that the ORM takes several times longer to build than the
database takes to run. docs/architecture.md has the figures.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model


def run(statement: str, *values: object) -> list[tuple[Any, ...]]:
    """Run one statement and return its rows.

    A list or set fills one `%s`, with commas between its items. JSON goes in and comes out as text.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    marks = []
    parameters: list[Any] = []
    for value in values:
        if isinstance(value, datetime):
            value = connection.ops.adapt_datetimefield_value(value)
        # SQL has no empty list, and no row has the id 0.
        items = (value or [0]) if isinstance(value, list | set) else [value]
        marks.append(", ".join(["%s"] * len(items)))
        parameters += items
    with connection.cursor() as cursor:
        cursor.execute(statement % tuple(marks), parameters)
        return cursor.fetchall() if cursor.description else []


def run_each(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    """Run one statement for each row of values."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            cursor.executemany(statement, rows)
        elif rows:
            # One round trip, where psycopg2's `executemany` takes one a row. Django binds values
            # in the client with either psycopg, so several statements can go together.
            values = [value for row in rows for value in row]
            cursor.execute(";".join([statement] * len(rows)), values)


def refresh_statistics(model: type[Model]) -> None:
    """Tell PostgreSQL's planner about a table's new rows now, and not in a minute or so.

    Until it knows, it sorts all of a campaign's questions for each set.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql":
        run(f"ANALYZE {connection.ops.quote_name(model._meta.db_table)}")
