"""Reading much, consistently, without holding up the votes."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# `atomic` will not do: on SQLite it takes the write lock, and on PostgreSQL it sees later commits.
_BEGIN = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Make every query inside see the database as it was at the first of them."""
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
