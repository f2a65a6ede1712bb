"""A model's folder. Its card is written last, and marks it as finished."""

import json
from pathlib import Path
from typing import Any

from nlp.problems import InputError, Problem, gettext_noop

FOLDER_IN_USE = gettext_noop(
    "This folder is not empty. Name a new one, or resume the unfinished training that is in it."
)
FINISHED = gettext_noop("This folder already holds a finished model. Name a new one.")
UNWRITABLE = gettext_noop("The model cannot be written here (%(reason)s). Name another folder.")

CARD = "darega.json"
CHECKPOINT = "checkpoint.safetensors"
UNFINISHED = "unfinished"  # tells a stopped training's folder from one of the user's own


def claim(out: Path, resume: bool) -> None:
    """Make sure that training into this folder overwrites nothing."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in out.iterdir()}
        if CARD in names:
            raise InputError(Problem(FINISHED, file=str(out)))
        if names and not (resume and UNFINISHED in names) and names != {UNFINISHED}:
            raise InputError(Problem(FOLDER_IN_USE, file=str(out)))
        (out / UNFINISHED).touch()
    except OSError as error:
        raise InputError(Problem(UNWRITABLE, {"reason": str(error.strerror)}, str(out))) from error


def write_card(out: Path, record: dict[str, Any]) -> None:
    draft = out / f"{CARD}.part"
    draft.write_text(json.dumps(record, ensure_ascii=False, indent=1), encoding="utf-8")
    draft.replace(out / CARD)
    for name in (CHECKPOINT, UNFINISHED):
        (out / name).unlink(missing_ok=True)
