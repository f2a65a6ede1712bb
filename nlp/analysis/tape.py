"""Array operations that can run backwards, so that one network serves to train and to analyse."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]


class Node:
    """An array, and the gradient of the loss by it."""

    def __init__(self, value: Floats) -> None:
        self.value = value
        self.gradient: Floats | None = None

    def add_gradient(self, gradient: Floats) -> None:
        self.gradient = gradient if self.gradient is None else self.gradient + gradient


Backward = Callable[[Floats], Sequence[Floats]]


class Tape:
    """Runs operations. Given noise it is training: it drops units and keeps a record."""

    def __init__(self, noise: np.random.Generator | None = None) -> None:
        self.noise = noise
        self._steps: list[tuple[Node, Sequence[Node], Backward]] = []

    def record(self, value: Floats, inputs: Sequence[Node], backward: Backward) -> Node:
        """`backward` turns the gradient by `value` into the gradients by `inputs`."""
        node = Node(value)
        if self.noise:
            self._steps.append((node, inputs, backward))
        return node

    def run_backwards(self) -> None:
        while self._steps:
            node, inputs, backward = self._steps.pop()
            if node.gradient is not None:
                for source, gradient in zip(inputs, backward(node.gradient), strict=True):
                    source.add_gradient(gradient)

    def linear(self, x: Node, weights: Node) -> Node:
        """The last row of the weights is the bias."""
        matrix = weights.value[:-1]
        value = x.value @ matrix
        value += weights.value[-1]
        return self.record(
            value, (x, weights), lambda g: (g @ matrix.T, np.vstack([x.value.T @ g, g.sum(0)]))
        )

    def relu(self, x: Node) -> Node:
        value = np.maximum(x.value, 0)
        return self.record(value, (x,), lambda g: (g * (value > 0),))

    def add(self, x: Node, y: Node) -> Node:
        return self.record(x.value + y.value, (x, y), lambda g: (g, g))

    def join(self, *parts: Node) -> Node:
        cuts = np.cumsum([part.value.shape[1] for part in parts])[:-1]
        value = np.hstack([part.value for part in parts])
        return self.record(value, parts, lambda g: np.hsplit(g, cuts))

    def dropout(self, x: Node, rate: float) -> Node:
        if not self.noise:
            return x
        draws = np.frombuffer(self.noise.bytes(x.value.size), np.uint8).reshape(x.value.shape)
        mask = (draws >= round(rate * 256)) * np.float32(1 / (1 - rate))
        return self.record(x.value * mask, (x,), lambda g: (g * mask,))

    def take(self, *lookups: tuple[Node, Indexes]) -> Node:
        """The sum of rows looked up in several tables."""
        (table, rows), *others = lookups
        value = table.value.take(rows, axis=0)
        for table, rows in others:
            value += table.value.take(rows, axis=0)
        return self.record(
            value,
            [table for table, _ in lookups],
            lambda g: [sum_into(g, rows, len(table.value)) for table, rows in lookups],
        )

    def pool(self, x: Node, rows: Indexes, shares: Floats, groups: Indexes, count: int) -> Node:
        """For each of `count` groups, the sum of its rows, each scaled by its share."""
        value = sum_into(x.value[rows] * shares[:, None], groups, count)
        return self.record(
            value, (x,), lambda g: (sum_into(g[groups] * shares[:, None], rows, len(x.value)),)
        )


def sum_into(values: Floats, groups: Indexes, count: int) -> Floats:
    # add.at is quick only on one dimension.
    width = values.shape[1]
    sums = np.zeros((count, width), values.dtype)
    np.add.at(sums.ravel(), (groups[:, None] * width + np.arange(width)).ravel(), values.ravel())
    return sums
