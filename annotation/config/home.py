"""The one folder that holds everything Darega stores."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SECRET_KEY = "secret-key"
DATABASE = "darega.sqlite3"
BEFORE_UPGRADE = "before-upgrade"  # copies of the database, made before it was migrated
BACKUP_LOG = "backups.log"  # a line for each backup: its time, a tab, and its file

_FOLDERS = ("broker", "corpora", "models", "releases", "uploads")


def prepare(home: Path, *, with_database: bool) -> None:
    """Create the folder and its parts, and keep other users out of the parts.

    The folder itself may be the user's own, so its mode is left as it is.
    """
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in _FOLDERS:
        with suppress(OSError):  # a full or read-only disk must still allow a backup
            (home / name).mkdir(mode=0o700, exist_ok=True)
    if with_database and not (home / DATABASE).exists():
        (home / DATABASE).touch(0o600)  # SQLite gives its journal files the same mode
    for path in (*(home / name for name in _FOLDERS), *home.glob(f"{DATABASE}*")):
        _make_private(path)


@contextmanager
def locked(home: Path) -> Iterator[None]:
    """Keep out the other processes that start at the same moment."""
    with open(home / "lock", "w", opener=private_opener) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def secret_key(home: Path) -> str:
    """Django's secret key, which is generated at the first start."""
    path = home / SECRET_KEY
    if not path.exists():
        with locked(home):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(path)
    return path.read_text()


def private_opener(path: str, flags: int) -> int:
    """An `opener` for `open`, which creates files that only their owner can read."""
    return os.open(path, flags, 0o600)


def _make_private(path: Path) -> None:
    with suppress(OSError):  # a journal file may just have gone, or the file be another user's
        status = path.stat()
        if status.st_mode & 0o077:
            path.chmod(status.st_mode & 0o700)
