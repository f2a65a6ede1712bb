"""The training loop: AdamW, a warm-up and a linear decay, with checkpoints."""

import math
import time
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple, TypeVar

import torch

from nlp.problems import InputError, Problem, gettext_noop
from nlp.training.checkpoints import Checkpoint, Position
from nlp.training.hardware import autocast, reusing_memory
from nlp.training.progress import Cancelled, Point, Progress, Report

DIVERGED = gettext_noop("The loss is no longer a number. Train again with a lower learning rate.")

Batch = TypeVar("Batch")

CHECKPOINT_SECONDS = 300.0
_WARM_UP = 0.05  # of all steps
_LOSS_POINTS = 100
_GRADIENT_CLIP_NORM = 1.0


class Group(NamedTuple):
    """Weights that share a learning rate."""

    weights: list[torch.nn.Parameter]
    learning_rate: float  # at the end of the warm-up


def fit(
    model: torch.nn.Module,
    groups: Sequence[Group],
    epochs: Sequence[Sequence[Batch]],
    loss_of: Callable[[Batch], torch.Tensor],
    *,
    dev_score: Callable[[], float | None] = lambda: None,
    seed: int = 0,
    checkpoint: Checkpoint | None = None,
    progress: Report = lambda _: None,
) -> list[Point]:
    """Train on each epoch's batches, from the checkpoint if its file exists, and give the curves.

    `progress` hears of every step. On a CPU, a resumed training ends just as an unbroken one.
    """
    optimiser = torch.optim.AdamW([{"params": group.weights} for group in groups], fused=True)
    first, curve, losses = checkpoint.restore(optimiser) if checkpoint else Position(0, [], [])
    plan = [
        (epoch, batch, index == len(batches))
        for epoch, batches in enumerate(epochs, 1)
        for index, batch in enumerate(batches, 1)
    ]
    started = saved = time.monotonic()
    with reusing_memory():
        for step, (epoch, batch, ends_epoch) in enumerate(plan[first:], first + 1):
            torch.manual_seed(seed * len(plan) + step)  # so a checkpoint needs no random state
            for state, group in zip(optimiser.param_groups, groups, strict=True):
                state["lr"] = group.learning_rate * rate_share(step, len(plan))
            model.train()
            with autocast():
                loss = loss_of(batch)
            losses.append(_optimiser_step(optimiser, loss))
            if ends_epoch or step % math.ceil(len(plan) / _LOSS_POINTS) == 0:
                model.eval()
                with torch.no_grad():
                    curve.append(Point(step, fmean(losses), dev_score() if ends_epoch else None))
                losses = []
            now = time.monotonic()
            left = (now - started) / (step - first) * (len(plan) - step)
            is_due = now - saved >= CHECKPOINT_SECONDS
            try:
                progress(Progress(step, len(plan), epoch, len(epochs), left, tuple(curve)))
            except Cancelled:
                is_due = True
                raise
            finally:
                if checkpoint and is_due:
                    checkpoint.save(optimiser, Position(step, curve, losses))
                    saved = time.monotonic()
    model.eval()
    return curve


def rate_share(step: int, steps: int) -> float:
    """The share of its learning rate that a group has at a step, counted from 1."""
    warm_up = math.ceil(steps * _WARM_UP)
    return min(step / warm_up, (steps + 1 - step) / (steps + 1 - warm_up))


def _optimiser_step(optimiser: torch.optim.Optimizer, loss: torch.Tensor) -> float:
    if not loss.isfinite():
        raise InputError(Problem(DIVERGED))
    torch.autograd.backward(loss)
    weights = [weight for group in optimiser.param_groups for weight in group["params"]]
    torch.nn.utils.clip_grad_norm_(weights, _GRADIENT_CLIP_NORM)
    optimiser.step()
    optimiser.zero_grad()
    return loss.item()
