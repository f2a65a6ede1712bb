"""What a process does before it touches the database."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation.config import home
from nlp.intake.cores import use_one_blas_thread


def load() -> None:
    # Not setdefault: a variable left by another Django project must not choose our settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotation.config.settings"
    use_one_blas_thread()
    django.setup()


def migrate() -> None:
    with home.locked(settings.HOME):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
