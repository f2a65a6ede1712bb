"""The state of an unfinished training, in one file that is replaced whole or not at all."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from nlp.problems import InputError, Problem, gettext_noop
from nlp.training.folders import follow_umask, refuse_newer, stamp
from nlp.training.progress import Point

OTHER_TRAINING = gettext_noop(
    "This checkpoint is from a training with other data or settings. "
    "Resume with the same ones, or delete the checkpoint to start again."
)
DAMAGED_CHECKPOINT = gettext_noop("The checkpoint is damaged. Delete it to start again.")

CPU_BATCH_TOKENS = 512


class Position(NamedTuple):
    """How far a training has come."""

    step: int
    curve: list[Point]
    losses: list[float]  # since the curve's last point


class Checkpoint(NamedTuple):
    """Where a training saves its state, and what tells that training from any other."""

    path: Path
    identity: str  # see `identity_of`
    batch_tokens: int = CPU_BATCH_TOKENS  # its steps count batches of this size

    def save(self, optimiser: torch.optim.Optimizer, position: Position) -> None:
        tensors = {}
        for index, weight in enumerate(_weights(optimiser)):
            for name, tensor in {"weight": weight, **optimiser.state.get(weight, {})}.items():
                tensors[f"{index}.{name}"] = tensor.detach().contiguous()
        draft = self.path.with_suffix(".part")
        notes = stamp() | {
            "identity": self.identity,
            "batch_tokens": self.batch_tokens,
            "position": json.dumps(position),
        }
        save_file(tensors, draft, {name: str(value) for name, value in notes.items()})
        follow_umask([draft])
        with draft.open("r+b") as file:
            os.fsync(file)
        draft.replace(self.path)

    def restore(self, optimiser: torch.optim.Optimizer) -> Position:
        """Put the weights and the optimiser back as they were saved, if they ever were."""
        if not self.path.exists():
            return Position(0, [], [])
        notes, weights, saved = _notes(self.path), _weights(optimiser), load_file(self.path)
        # Format 1 digested the analyser's output, so all that can be checked is that it fits.
        is_same = notes["identity"] == self.identity if "format" in notes else _fits(saved, weights)
        if not is_same:
            raise InputError(Problem(OTHER_TRAINING, file=str(self.path)))
        state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, tensor in saved.items():
            index, name = key.split(".")
            if name == "weight":
                weights[int(index)].data.copy_(tensor)
            else:
                state[int(index)][name] = tensor.clone()  # so that the file is not kept mapped
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        step, curve, losses = json.loads(notes["position"])
        return Position(step, [Point(*point) for point in curve], losses)


def identity_of(settings: NamedTuple, data: Iterable[object]) -> str:
    """A digest of a training's settings and data, since only the same training can go on.

    Settings at their defaults are left out, so that adding one orphans no checkpoint.
    """
    defaults = settings._field_defaults
    chosen = {k: str(v) for k, v in settings._asdict().items() if v != defaults.get(k)}
    digest = hashlib.sha256(json.dumps(chosen, sort_keys=True).encode())
    for item in data:
        digest.update(repr(item).encode())
    return digest.hexdigest()


def saved_batch_tokens(path: Path) -> int | None:
    """The batch size of a stopped training, which it keeps on whatever device it goes on."""
    return int(_notes(path).get("batch_tokens", CPU_BATCH_TOKENS)) if path.exists() else None


def _notes(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "pt") as file:
            notes: dict[str, Any] = file.metadata() or {}
    except SafetensorError as error:
        raise InputError(Problem(DAMAGED_CHECKPOINT, file=str(path))) from error
    if not {"identity", "position"} <= notes.keys():
        raise InputError(Problem(DAMAGED_CHECKPOINT, file=str(path)))
    refuse_newer(notes, path)
    return notes


def _fits(saved: dict[str, torch.Tensor], weights: list[torch.Tensor]) -> bool:
    """Whether each saved weight has the shape of ours. Ours may have newer ones at their end."""
    shapes = {f"{index}.weight": weight.shape for index, weight in enumerate(weights)}
    return all(shapes.get(key) == saved[key].shape for key in saved if key.endswith(".weight"))


def _weights(optimiser: torch.optim.Optimizer) -> list[torch.Tensor]:
    return [weight for group in optimiser.param_groups for weight in group["params"]]
