"""A bidirectional LSTM over many sequences at once, without padding."""

from collections.abc import Sequence

import numpy as np

from nlp.analysis.tape import Floats, Indexes, Node, Tape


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


def bilstm(tape: Tape, x: Node, steps: Steps, weights: Node) -> Node:
    """`weights` is [direction, gate, input + state + bias, state].

    The gates are input, forget, output and candidate. One tanh serves all four, because
    (tanh + 1) / 2 is a sigmoid.
    """
    width, size = x.value.shape[1], weights.value.shape[-1]
    # Each row holds a step's input, the state before it, and 1 for the bias.
    seen = np.zeros((2, len(x.value), width + size + 1), x.value.dtype)
    seen[:, :, :width], seen[:, :, -1] = x.value[steps.rows], 1
    cells, states = np.empty((2, 2, len(x.value), size), x.value.dtype)
    history = []
    for now, before in zip(steps.now, steps.before, strict=True):
        if before.stop:
            seen[:, now, width:-1] = states[:, before]
        gates = np.empty((4, 2, now.stop - now.start, size), x.value.dtype)
        np.matmul(seen[None, :, now], weights.value.swapaxes(0, 1), out=gates)
        np.tanh(gates, out=gates)
        gates[:3] += 1
        gates[:3] *= 0.5
        cell = np.multiply(gates[0], gates[3], out=cells[:, now])
        if before.stop:
            cell += gates[1] * cells[:, before]
        squashed = np.tanh(cell)
        np.multiply(gates[2], squashed, out=states[:, now])
        if tape.noise:
            history.append((now, before, gates, squashed))

    def backward(gradient: Floats) -> Sequence[Floats]:
        by_state = np.stack([gradient[steps.rows[0], :size], gradient[steps.rows[1], size:]])
        by_cell = np.zeros_like(by_state)
        by_gate = np.zeros((2, len(gradient), 4, size), gradient.dtype)
        flat = by_gate.reshape(2, len(gradient), -1)
        transposed = weights.value.swapaxes(2, 3).reshape(2, 4 * size, -1)
        recurrent = np.ascontiguousarray(transposed[:, :, width:-1])
        for now, before, gates, squashed in reversed(history):
            slopes = 2 * gates[:3] * (1 - gates[:3])
            cell = by_cell[:, now] + by_state[:, now] * gates[2] * (1 - squashed * squashed)
            by_gate[:, now, 0] = cell * gates[3] * slopes[0]
            by_gate[:, now, 2] = by_state[:, now] * squashed * slopes[2]
            by_gate[:, now, 3] = cell * gates[0] * (1 - gates[3] * gates[3])
            if before.stop:
                by_gate[:, now, 1] = cell * cells[:, before] * slopes[1]
                by_cell[:, before] = cell * gates[1]
                by_state[:, before] += flat[:, now] @ recurrent
        by_input = flat @ transposed[:, :, :width]
        by_weights = (seen.swapaxes(1, 2) @ flat).reshape(2, -1, 4, size).swapaxes(1, 2)
        return by_input[0, steps.places[0]] + by_input[1, steps.places[1]], by_weights

    value = np.hstack([states[0, steps.places[0]], states[1, steps.places[1]]])
    return tape.record(value, (x, weights), backward)
