"""A bidirectional LSTM over many sequences at once, without padding."""

from itertools import accumulate, pairwise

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
        firsts = accumulate(np.bincount(step).tolist(), initial=0)
        self.slices = [slice(first, end) for first, end in pairwise(firsts)]  # of `rows`, by step


@np.errstate(over="ignore")  # a gate that is quite shut is infinite, and dividing by it gives 0
def bilstm(inputs: Floats, steps: Steps, weights: Floats) -> Floats:
    """Each row's forward and backward state. `weights` is [direction, gate, what it sees, state].

    The gates are input, forget, output and candidate. The first three are sigmoid(2x), and the
    last is tanh(x), or 2 sigmoid(2x) - 1. So one exp serves all four, in half the time of a tanh.
    """
    width, size, sequences = inputs.shape[1], weights.shape[-1], steps.slices[0].stop
    # Each row holds a step's input, the state before it, and 1 for the bias.
    all_seen = np.zeros((2, sequences, width + size + 1), inputs.dtype)
    all_seen[:, :, -1] = 1
    all_cells = np.zeros((2, sequences, size), inputs.dtype)
    states = np.empty((2, len(inputs), size), inputs.dtype)
    exponents = -2 * weights.swapaxes(0, 1)
    for step in steps.slices:
        running = step.stop - step.start
        seen, cells = all_seen[:, :running], all_cells[:, :running]
        seen[:, :, :width] = inputs[steps.rows[:, step]]
        gates = np.empty((4, 2, running, size), inputs.dtype)
        np.matmul(seen, exponents, out=gates)
        np.exp(gates, out=gates)
        gates += 1
        # Each is now the reciprocal of its sigmoid.
        entry, forget, output, candidate = gates
        cells /= forget
        cells += (2 / candidate - 1) / entry
        states[:, step] = seen[:, :, width:-1] = np.tanh(cells) / output
    return np.hstack([states[0, steps.places[0]], states[1, steps.places[1]]])
