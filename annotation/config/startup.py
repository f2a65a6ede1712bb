"""What a process does before it touches the database."""

import os
import signal
import threading

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation.config import home
from nlp.processes import use_one_blas_thread

SERVED = "_DAREGA_SERVED"  # set for the children of `darega serve`, whose input is a pipe from it


def load() -> None:
    # Not setdefault: a variable left by another Django project must not choose our settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotation.config.settings"
    use_one_blas_thread()
    if os.environ.pop(SERVED, None):
        threading.Thread(target=_end_with_serve, daemon=True).start()
    django.setup()


def migrate() -> None:
    with home.locked(settings.HOME):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


def _end_with_serve() -> None:
    """If it is killed, what it started must not keep the port from the next one."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)
