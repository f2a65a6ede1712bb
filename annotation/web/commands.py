"""The shell commands that pages show, spelled for the way that this Darega was started."""

import os
import shlex
import sys
from pathlib import Path

from django.conf import settings

from annotation.models import Job
from nlp.extras import install_command

_COMPOSE_SERVICES = {Job.Queue.MAIN: "runner", Job.Queue.TRAINING: "trainer"}
# They can hold passwords, so a command names them and leaves their values to its user's shell.
_SECRET_SETTINGS = ("DAREGA_DATABASE_URL", "DAREGA_BROKER_URL")


def darega_command(arguments: str) -> str:
    """`darega` with those arguments, for any folder and a shell with no environment activated."""
    if _is_compose():
        return f"docker compose exec web darega {arguments}"
    script = Path(sys.executable).with_name("darega")
    program = [str(script)] if script.exists() else [sys.executable, "-m", "annotation.cli"]
    home = [f"DAREGA_HOME={shlex.quote(str(settings.HOME))}"] if "DAREGA_HOME" in os.environ else []
    secrets = [f'{name}="${{{name}:?}}"' for name in _SECRET_SETTINGS if os.environ.get(name)]
    return " ".join([*home, *secrets, shlex.join(program), arguments])


def runner_command(queue: Job.Queue) -> str:
    """What starts a job runner for the queue."""
    if _is_compose():
        return f"docker compose up --detach {_COMPOSE_SERVICES[queue]}"
    return darega_command("runner" if queue == Job.Queue.MAIN else f"runner --queue {queue}")


def training_command() -> str:
    """What makes training possible."""
    return runner_command(Job.Queue.TRAINING) if _is_compose() else install_command("train")


def _is_compose() -> bool:
    return os.environ.get("DAREGA_STARTED_BY") == "compose"
