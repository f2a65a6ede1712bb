"""Claim a model's folder, and write and read its card, which marks it as finished."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nlp.analysis.weights import fingerprint
from nlp.problems import InputError, Problem, gettext_noop
from nlp.versions import VERSION, refuse_newer_format

FOLDER_IN_USE = gettext_noop(
    "This folder is not empty. Name a new one, or resume the unfinished training that is in it."
)
FINISHED = gettext_noop("This folder already holds a finished model. Name a new one.")
TRAINING_NOW = gettext_noop("Another training is writing to this folder. Name a new one.")
UNWRITABLE = gettext_noop("The model cannot be written here (%(reason)s). Name another folder.")

FORMAT = 2  # of model folders and checkpoints; those of format 1 name none
CARD = "darega.json"
CHECKPOINT = "checkpoint.safetensors"
UNFINISHED = "unfinished"  # tells a stopped training's folder from one of the user's own
_LOCK = "training.lock"


@contextmanager
def claimed(out: Path, resume: bool) -> Iterator[None]:
    """Make sure that training into this folder overwrites nothing, and meets no other training."""
    # These come with the extra, which reading a card does not need.
    from filelock import FileLock, Timeout
    from safetensors import SafetensorError

    try:
        out.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in out.iterdir()} - {_LOCK}
        if CARD in names:
            raise InputError(Problem(FINISHED, file=str(out)))
        if names and not (resume and UNFINISHED in names) and names != {UNFINISHED}:
            raise InputError(Problem(FOLDER_IN_USE, file=str(out)))
        with FileLock(out / _LOCK, blocking=False):
            (out / UNFINISHED).touch()
            yield
        (out / _LOCK).unlink(missing_ok=True)
    except Timeout:
        raise InputError(Problem(TRAINING_NOW, file=str(out))) from None
    except (OSError, SafetensorError) as error:
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(Problem(UNWRITABLE, {"reason": reason}, str(out))) from error


def write_card(out: Path, record: dict[str, Any]) -> None:
    """Finish a model whose weights are in `out`: write its card and remove its checkpoint."""
    follow_umask(out.glob("*.safetensors"))
    draft = out / f"{CARD}.part"
    draft.write_text(json.dumps(stamp() | record, ensure_ascii=False, indent=1), encoding="utf-8")
    draft.replace(out / CARD)
    for name in (CHECKPOINT, UNFINISHED):
        (out / name).unlink(missing_ok=True)


def read_record(folder: Path) -> dict[str, Any]:
    """A card as it was written. Raises InputError if its format is newer than this code."""
    record: dict[str, Any] = dict(json.loads((folder / CARD).read_bytes()))
    refuse_newer(record, folder)
    return record


def known_fields(fields: Iterable[str], record: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a record that has these names. A later release may add others to a format."""
    return {name: record[name] for name in fields if name in record}


def stamp() -> dict[str, Any]:
    """What a model or a checkpoint records about the program that wrote it."""
    return {"format": FORMAT, "darega": VERSION, "analyser": fingerprint()}


def refuse_newer(record: Mapping[str, Any], path: Path) -> None:
    """Raise InputError if a stamped record has a later format than this code reads."""
    found, written_by = int(record.get("format", 1)), str(record.get("darega"))
    refuse_newer_format(found=found, newest=FORMAT, written_by=written_by, file=str(path))


def follow_umask(files: Iterable[Path]) -> None:
    """Give files the mode of an ordinary new one; safetensors makes its own private."""
    for file in list(files):
        ordinary = file.with_suffix(".mode")
        ordinary.touch()
        shutil.copymode(ordinary, file)
        ordinary.unlink()
