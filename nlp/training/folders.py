"""A model's folder. Its card is written last, and marks it as finished."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nlp.problems import InputError, Problem, gettext_noop

FOLDER_IN_USE = gettext_noop(
    "This folder is not empty. Name a new one, or resume the unfinished training that is in it."
)
FINISHED = gettext_noop("This folder already holds a finished model. Name a new one.")
TRAINING_NOW = gettext_noop("Another training is writing to this folder. Name a new one.")
UNWRITABLE = gettext_noop("The model cannot be written here (%(reason)s). Name another folder.")

CARD = "darega.json"
CHECKPOINT = "checkpoint.safetensors"
UNFINISHED = "unfinished"  # tells a stopped training's folder from one of the user's own


@contextmanager
def claimed(out: Path, resume: bool) -> Iterator[None]:
    """Make sure that training into this folder overwrites nothing, and meets no other training."""
    from safetensors import SafetensorError  # it comes with the extra

    try:
        out.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in out.iterdir()}
        if CARD in names:
            raise InputError(Problem(FINISHED, file=str(out)))
        if names and not (resume and UNFINISHED in names) and names != {UNFINISHED}:
            raise InputError(Problem(FOLDER_IN_USE, file=str(out)))
        with (out / UNFINISHED).open("w") as mark:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield
    except BlockingIOError:
        raise InputError(Problem(TRAINING_NOW, file=str(out))) from None
    except (OSError, SafetensorError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(Problem(UNWRITABLE, {"reason": reason}, str(out))) from error


def write_card(out: Path, record: dict[str, Any]) -> None:
    draft = out / f"{CARD}.part"
    draft.write_text(json.dumps(record, ensure_ascii=False, indent=1), encoding="utf-8")
    draft.replace(out / CARD)
    for name in (CHECKPOINT, UNFINISHED):
        (out / name).unlink(missing_ok=True)
