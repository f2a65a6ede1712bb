"""Which migrations a database has had, and bringing it up to date."""

from collections.abc import Iterable
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotation.config import home
from nlp.versions import VERSION

Name = tuple[str, str]  # a migration's app and name

NEWER_DATABASE = f"A later release of Darega has upgraded this database, and this is {VERSION}."
NEWER_DATABASE_REMEDY = "Upgrade Darega, or go back to a backup from before the upgrade."


def upgrade() -> bool:
    """Apply the missing migrations, and return whether there were any.

    A SQLite database is copied first.
    """
    with home.locked(settings.HOME):
        if database_is_newer():
            raise ImproperlyConfigured(f"{NEWER_DATABASE} {NEWER_DATABASE_REMEDY}")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and (applied := _own_applied()):
                _copy_sqlite(max(applied)[1])
            call_command("migrate", verbosity=0)
            return True
    return False


def database_is_newer() -> bool:
    """Whether a later release has migrated the database."""
    return not are_known(_own_applied())


def are_known(names: Iterable[Name]) -> bool:
    """Whether this code has all these migrations, as files or inside a squashed one."""
    return _known().issuperset(names)


def applied_in_order(executor: MigrationExecutor) -> list[Migration]:
    """The migrations that lead from no tables to the present ones.

    A squashed migration stands for those that it replaces, if they have all been applied.
    """
    loader = executor.loader
    plan = executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
    return [step for step, _ in plan if (step.app_label, step.name) in loader.applied_migrations]


def _own_applied() -> list[Name]:
    applied = MigrationRecorder(connection).applied_migrations()
    return [(app, name) for app, name in applied if app == "annotation"]


@cache
def _known() -> set[Name]:
    on_disk = MigrationLoader(None).disk_migrations
    return {*on_disk, *(name for migration in on_disk.values() for name in migration.replaces)}


def _copy_sqlite(last_migration: str) -> None:
    """Keep the database as it is. An upgrade that stops halfway and is run again keeps both."""
    folder = settings.HOME / home.BEFORE_UPGRADE
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / "copy.part"
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(draft)])
        draft.replace(folder / f"{last_migration}.sqlite3")
    finally:
        draft.unlink(missing_ok=True)
