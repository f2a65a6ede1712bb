"""The choices that a network makes in a batch of windows, as arrays for torch and ONNX alike."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlp.resolver.candidates import COREFERENCE, FIRST_PHRASE, RELATIONS
from nlp.resolver.windows import Window

_COREFERENCE = RELATIONS.index(COREFERENCE)

Slots = NDArray[np.intp]  # a row for each choice: the phrase within its window, and the relation


class Choices(NamedTuple):
    """A row for each choice. Its candidates are those outside the text, then its window's."""

    rows: NDArray[np.int64]  # the window within the batch, the phrase, and the relation
    pair_features: NDArray[np.uint8]
    allowed: NDArray[np.bool_]


def make_choices(windows: Sequence[Window], slots: Sequence[Slots]) -> Choices:
    """The choices at each window's slots, padded to the window with most phrases."""
    size = max(len(window.phrases) for window in windows)
    owners = np.repeat(np.arange(len(windows)), [len(own) for own in slots])
    pairs = list(zip(windows, slots, strict=True))
    return Choices(
        np.column_stack([owners, np.concatenate(slots)]).astype(np.int64),
        joined([window.pair_features[own[:, 0]] for window, own in pairs], size),
        joined([allowed_for(window, own) for window, own in pairs], FIRST_PHRASE + size),
    )


def case_slots(phrases: NDArray[np.intp], cases: Sequence[str]) -> Slots:
    """A slot for each of the cases of each of the phrases."""
    relations = [RELATIONS.index(case) for case in cases]
    return np.column_stack([np.repeat(phrases, len(cases)), np.tile(relations, len(phrases))])


def allowed_for(window: Window, slots: Slots) -> NDArray[np.bool_]:
    """Which candidates each slot can take.

    An argument comes by the end of its predicate's sentence, and an antecedent comes earlier.
    """
    phrase, relation, others = slots[:, :1], slots[:, 1:], np.arange(len(window.phrases))
    allowed = np.ones((len(slots), FIRST_PHRASE + len(others)), bool)
    is_placed = np.where(relation == _COREFERENCE, others < phrase, others != phrase)
    allowed[:, FIRST_PHRASE:] = is_placed & (window.sentences <= window.sentences[phrase])
    return allowed


def joined(arrays: Sequence[NDArray[Any]], width: int) -> NDArray[Any]:
    """The arrays' rows in one array, each padded with zeros to `width` columns."""
    whole = np.zeros((sum(map(len, arrays)), width, *arrays[0].shape[2:]), arrays[0].dtype)
    start = 0
    for array in arrays:
        whole[start : start + len(array), : array.shape[1]] = array
        start += len(array)
    return whole


def stacked(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The arrays as the rows of one, padded with zeros to the longest."""
    return joined([array[None] for array in arrays], max(map(len, arrays)))
