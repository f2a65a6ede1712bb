"""What is wrong with this installation, and the remedy."""

import os
import shutil
from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from annotation.config import broker, schema
from annotation.models import Job, Release, Upload
from annotation.selectors.jobs import has_runner
from nlp.formats.limits import MEGABYTE

LOW_SPACE = 200 * MEGABYTE


class Fault(NamedTuple):
    problem: str
    remedy: str
    detail: str = ""  # it may name hosts and folders, so it is not for the public


def faults_of(parts: Iterable[str]) -> dict[str, Fault | None]:
    """Each part's fault, or None. A part that needs a faulty database is left out."""
    faults: dict[str, Fault | None] = {}
    for part in parts:
        if part in _NEED_DATABASE and faults.get("database"):
            continue
        try:
            faults[part] = PARTS[part]()
        except DatabaseError as error:
            connection.close()
            faults["database"] = Fault(
                "The database cannot be read.",
                "Start PostgreSQL and check DAREGA_DATABASE_URL. `darega serve` makes the tables.",
                " ".join(str(error).split()),
            )
    return faults


def _database() -> Fault | None:
    Job.objects.exists()
    if schema.database_is_newer():
        return Fault(schema.NEWER_DATABASE, schema.NEWER_DATABASE_REMEDY)
    return None


def _disk() -> Fault | None:
    if not os.access(settings.HOME, os.W_OK):
        return Fault("DAREGA_HOME cannot be written to.", "Give it to the user that runs Darega.")
    if (free := shutil.disk_usage(settings.HOME).free) < LOW_SPACE:
        return Fault(
            "The disk is nearly full.",
            "Make room on it: answers are refused while it is full.",
            f"{free // MEGABYTE} MB are free in {settings.HOME}",
        )
    return None


def _files() -> Fault | None:
    """Look for the newest upload and release, which is enough to notice the wrong folder."""
    # Only columns that every release has, since a backup is made before the upgrade.
    upload = Upload.objects.only("folder_name").last()
    release = Release.objects.exclude(sha256="").only("campaign_id", "number").last()
    for path in (upload.folder if upload else None, release.path if release else None):
        if path and not path.exists():
            return Fault(
                "Files that the database names are missing.",
                "Give the site, the job runners and commands the same DAREGA_HOME.",
                str(path),
            )
    return None


def _broker() -> Fault | None:
    try:
        with broker.app.connection_for_write() as link:
            link.ensure_connection(max_retries=0)
    except Exception as error:  # each transport has errors of its own
        return Fault(
            "The broker does not answer, so jobs wait. Voting goes on.",
            "Start Redis, and check DAREGA_BROKER_URL.",
            str(error),
        )
    return None


def _runner() -> Fault | None:
    if has_runner(Job.Queue.MAIN):
        return None
    return Fault(
        "No job runner is alive, so imports and releases wait and nobody is screened.",
        "Start `darega serve` or `darega runner`.",
    )


def _trainer() -> Fault | None:
    """Look for a training runner, if any job waits for one."""
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED)
    if has_runner(Job.Queue.TRAINING) or not unfinished.filter(kind__in=Job.TRAINING_KINDS):
        return None
    return Fault(
        "Jobs wait for a training runner.",
        "Install the `train` extra, and start `darega runner --queue training`.",
    )


PARTS: dict[str, Callable[[], Fault | None]] = {
    "database": _database,
    "disk": _disk,
    "files": _files,
    "broker": _broker,
    "runner": _runner,
    "trainer": _trainer,
}
_NEED_DATABASE = ("files", "runner", "trainer")
