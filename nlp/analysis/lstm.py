"""A bidirectional LSTM over many sequences at once, without padding."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]


class Steps:
    """The order in which to read sequences that lie end to end in one array.

    The longest sequence comes first in every step, so those still running are always a prefix.
    """

    def __init__(self, lengths: Indexes) -> None:
        longest_first = np.argsort(-lengths, kind="stable")
        starts, lengths = (np.cumsum(lengths) - lengths)[longest_first], lengths[longest_first]
        step, sequence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        # Row numbers in reading order, forwards and backwards.
        self.rows = starts[sequence] + np.stack([step, lengths[sequence] - 1 - step])
        self.places = np.argsort(self.rows)
        sizes = np.bincount(step).tolist()
        firsts = (np.cumsum(sizes) - sizes).tolist()
        self.now = [slice(first, first + size) for first, size in zip(firsts, sizes, strict=True)]
        self.before = [slice(0, 0)] + [
            slice(first, first + size) for first, size in zip(firsts, sizes[1:], strict=False)
        ]


def bilstm(inputs: Floats, steps: Steps, weights: Floats) -> Floats:
    """Each row's forward and backward state. `weights` is [direction, gate, what it sees, state].

    The gates are input, forget, output and candidate. One tanh serves all four, because
    (tanh + 1) / 2 is a sigmoid.
    """
    width, size = inputs.shape[1], weights.shape[-1]
    # Each row holds a step's input, the state before it, and 1 for the bias.
    seen = np.zeros((2, len(inputs), width + size + 1), inputs.dtype)
    seen[:, :, :width], seen[:, :, -1] = inputs[steps.rows], 1
    cells, states = np.empty((2, 2, len(inputs), size), inputs.dtype)
    for now, before in zip(steps.now, steps.before, strict=True):
        if before.stop:
            seen[:, now, width:-1] = states[:, before]
        gates = np.empty((4, 2, now.stop - now.start, size), inputs.dtype)
        np.matmul(seen[None, :, now], weights.swapaxes(0, 1), out=gates)
        np.tanh(gates, out=gates)
        gates[:3] += 1
        gates[:3] *= 0.5
        cell = np.multiply(gates[0], gates[3], out=cells[:, now])
        if before.stop:
            cell += gates[1] * cells[:, before]
        np.multiply(gates[2], np.tanh(cell), out=states[:, now])
    return np.hstack([states[0, steps.places[0]], states[1, steps.places[1]]])
