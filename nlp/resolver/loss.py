"""Lessons as windows with their right answers, and the loss on a batch of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from nlp.resolver.candidates import FIRST_PHRASE, RELATIONS
from nlp.resolver.choices import Slots, allowed_for, joined, make_choices, stacked
from nlp.resolver.labels import Lesson, Target
from nlp.resolver.network import IMPOSSIBLE, Network, on_device
from nlp.resolver.windows import Window, Windower

_UNKNOWN = -1


class Example(NamedTuple):
    """A window with its targets, in the window's own numbering."""

    window: Window
    slots: Slots
    is_right: NDArray[np.bool_]  # for each slot and candidate
    weights: NDArray[np.float32]
    is_predicate: NDArray[np.int8]  # for each phrase: 1, 0 or _UNKNOWN


def make_examples(lesson: Lesson, windower: Windower) -> Iterator[Example]:
    """The windows that have something to teach. An answer out of a window's sight is unknown."""
    waiting = sorted(lesson.targets, key=lambda target: target.phrase, reverse=True)
    for window in windower.windows(lesson.candidates.document):
        targets = []
        while waiting and waiting[-1].phrase in window.own:
            targets.append(waiting.pop())
        example = make_example(window, targets, lesson.predicates)
        if len(example.slots):
            yield example


def make_example(
    window: Window, targets: Sequence[Target] = (), predicates: frozenset[int] | None = None
) -> Example:
    """A window with those of the targets that it can see; by default, an unlabelled one."""
    first = window.phrases.start
    pairs = [(target.phrase - first, RELATIONS.index(target.relation)) for target in targets]
    slots = np.array(pairs, np.intp).reshape(-1, 2)
    is_right = np.zeros((len(slots), FIRST_PHRASE + len(window.phrases)), bool)
    for row, target in enumerate(targets):
        for candidate in target.candidates:
            if candidate < FIRST_PHRASE:
                is_right[row, candidate] = True
            elif candidate - FIRST_PHRASE in window.phrases:
                is_right[row, candidate - first] = True
    is_right &= allowed_for(window, slots)
    seen, weights = is_right.any(1), np.array([target.weight for target in targets], np.float32)
    flags = np.full(len(window.phrases), _UNKNOWN, np.int8)
    if predicates is not None:
        flags[:] = [phrase in predicates for phrase in window.phrases]
    return Example(window, slots[seen], is_right[seen], weights[seen], flags)


def loss_of(network: Network, batch: Sequence[Example]) -> Tensor:
    phrases, predicate_logits = network([example.window for example in batch])
    return label_loss(network, batch, phrases, predicate_logits)


def label_loss(
    network: Network, batch: Sequence[Example], phrases: Tensor, predicate_logits: Tensor
) -> Tensor:
    """The negative log likelihood of the right candidates, and of which phrases are predicates."""
    choices = make_choices([e.window for e in batch], [e.slots for e in batch])
    if not len(choices.rows):
        return predicate_logits.new_zeros(())
    scores = network.log_probabilities(phrases, choices)
    is_right = on_device(joined([example.is_right for example in batch], scores.shape[1]))
    weights = on_device(np.concatenate([example.weights for example in batch]))
    right = torch.where(is_right, scores, IMPOSSIBLE).logsumexp(-1)
    loss = -(weights * right).sum() / weights.sum()

    is_known = stacked([example.is_predicate != _UNKNOWN for example in batch])
    flags = stacked([example.is_predicate == 1 for example in batch])
    return loss + mean_where(
        on_device(is_known),
        binary_cross_entropy_with_logits(
            predicate_logits, on_device(flags).float(), reduction="none"
        ),
    )


def mean_where(mask: Tensor, values: Tensor) -> Tensor:
    """The mean of the values that are not padding or unknown, or 0 if there are none."""
    return (values * mask).sum() / mask.sum().clamp(min=1)
