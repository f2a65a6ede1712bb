"""The state of an unfinished training, in one file that is replaced whole or not at all."""

import json
import os
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from nlp.problems import InputError, Problem, gettext_noop
from nlp.training.progress import Point

OTHER_TRAINING = gettext_noop(
    "This checkpoint is from a training with other data or settings. "
    "Resume with the same ones, or delete the checkpoint to start again."
)
DAMAGED_CHECKPOINT = gettext_noop("The checkpoint is damaged. Delete it to start again.")


class Position(NamedTuple):
    step: int
    curve: list[Point]
    losses: list[float]  # since the curve's last point


class Checkpoint(NamedTuple):
    path: Path
    identity: str  # a digest of the data and settings, since only the same ones can go on

    def save(self, optimiser: torch.optim.Optimizer, position: Position) -> None:
        tensors = {}
        for index, weight in enumerate(_weights(optimiser)):
            for name, tensor in {"weight": weight, **optimiser.state.get(weight, {})}.items():
                tensors[f"{index}.{name}"] = tensor.detach().contiguous()
        draft = self.path.with_suffix(".part")
        save_file(tensors, draft, {"identity": self.identity, "position": json.dumps(position)})
        with draft.open("r+b") as file:
            os.fsync(file)
        draft.replace(self.path)

    def restore(self, optimiser: torch.optim.Optimizer) -> Position:
        """Put the weights and the optimiser back as they were saved, if they ever were."""
        if not self.path.exists():
            return Position(0, [], [])
        try:
            with safe_open(self.path, "pt") as file:
                notes = file.metadata() or {}
        except SafetensorError as error:
            raise InputError(Problem(DAMAGED_CHECKPOINT, file=str(self.path))) from error
        if notes.get("identity") != self.identity:
            raise InputError(Problem(OTHER_TRAINING, file=str(self.path)))
        weights = _weights(optimiser)
        state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, tensor in load_file(self.path).items():
            index, name = key.split(".")
            if name == "weight":
                weights[int(index)].data.copy_(tensor)
            else:
                state[int(index)][name] = tensor.clone()  # so that the file is not kept mapped
        optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
        step, curve, losses = json.loads(notes["position"])
        return Position(step, [Point(*point) for point in curve], losses)


def _weights(optimiser: torch.optim.Optimizer) -> list[torch.Tensor]:
    return [weight for group in optimiser.param_groups for weight in group["params"]]
