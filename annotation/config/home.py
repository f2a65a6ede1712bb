"""The one folder that holds everything Darega stores."""

import fcntl
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SECRET_KEY = "secret-key"


def prepare(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("broker", "releases", "uploads"):
        (home / name).mkdir(exist_ok=True)


@contextmanager
def locked(home: Path) -> Iterator[None]:
    """Keep out the other processes that start at the same moment."""
    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def secret_key(home: Path) -> str:
    path = home / SECRET_KEY
    if not path.exists():
        with locked(home):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.rename(path)
    return path.read_text()
