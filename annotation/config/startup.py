"""What a process does before it touches the database."""

import os
import signal
import threading

import django

from nlp.processes import use_one_blas_thread

SERVED = "_DAREGA_SERVED"  # set for the children of `darega serve`, whose input is a pipe from it


def load() -> None:
    """Set Django up with Darega's settings."""
    # Not setdefault: a variable left by another Django project must not choose our settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotation.config.settings"
    use_one_blas_thread()
    if os.environ.pop(SERVED, None):
        threading.Thread(target=_end_with_serve, daemon=True).start()
    django.setup()


def _end_with_serve() -> None:
    """Stop when `darega serve` is gone, so that a killed one leaves nothing holding its port."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)
