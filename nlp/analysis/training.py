"""Train the analyser's network on expert corpora, with NumPy alone."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from nlp.analysis.examples import Example
from nlp.analysis.network import INSIDE, Network, softmax
from nlp.analysis.tape import Floats, Indexes, Node, Tape

EPOCHS = 12  # more, or more dropout, gain nothing on dev
BATCH = 48
LEARNING_RATE = 0.003
WEIGHT_DECAY = 0.05
RAREST_FEATURE = 3
# A feature seen n times is hidden with chance RARITY / (RARITY + n), as new words will hide it.
RARITY = 3.0
FEATURE_DROPOUT = 0.1
PLACE_WEIGHT = 2.0
LONGEST_GRADIENT = 5.0


def train_network(
    examples: Sequence[Example],
    *,
    epochs: int = EPOCHS,
    on_epoch: Callable[[Network], None] = lambda network: None,
) -> Network:
    """The same examples give the same network."""
    noise = np.random.default_rng(0)
    vocabulary, counts = _count_features(examples)
    network = Network.untrained(vocabulary, noise)
    chance_kept = (1 - FEATURE_DROPOUT) * counts / (RARITY + counts)
    optimisers = {name: _Adam(node.value) for name, node in network.weights.items()}
    batches = -(-len(examples) // BATCH)
    for epoch in range(epochs):
        for number, indexes in enumerate(np.array_split(noise.permutation(len(examples)), batches)):
            batch = [examples[index] for index in indexes]
            rows, which = network.look_up([example.words for example in batch])
            rows *= noise.random(rows.shape) < chance_kept[rows]
            # Only the embeddings in use take part, since the table is large.
            used, rows = np.unique(rows, return_inverse=True)
            table, tape = Node(network.weights["embedding"].value[used]), Tape(noise)
            embedded = tape.take((tape.take(*((table, column) for column in rows.T)), which))
            set_gradients(network, tape, embedded, batch)

            nodes = network.weights | {"embedding": table}
            gradients = {name: n.gradient for name, n in nodes.items() if n.gradient is not None}
            length = sum(float(np.square(g).sum()) for g in gradients.values()) ** 0.5
            scale = 1 / max(len(batch), length / LONGEST_GRADIENT)
            progress = (epoch * batches + number + 1) / (epochs * batches + 1)
            rate = LEARNING_RATE * min(progress / 0.02, 1 - progress)
            for name, gradient in gradients.items():
                part = used if name == "embedding" else slice(None)
                optimisers[name].step(gradient * scale, rate, part)
                nodes[name].gradient = None
        on_epoch(network)
    return network


def set_gradients(network: Network, tape: Tape, embedded: Node, batch: Sequence[Example]) -> None:
    """Give each weight the gradient of the summed cross-entropy of all the network's answers."""
    boundaries, is_head, relations, links, places = (
        np.concatenate(answers) for answers in list(zip(*batch, strict=True))[1:]
    )
    lengths = np.array([len(example.words) for example in batch])
    counts = np.array([len(example.links) for example in batch])
    words, boundary_scores = network.read_words(tape, embedded, lengths)
    starts = np.flatnonzero(boundaries != INSIDE)
    reading = network.read_phrases(tape, embedded, words, starts, counts)

    boundary_scores.gradient = _choice_gradient(boundary_scores, boundaries)
    reading.links.gradient = _choice_gradient(reading.links, links)
    reading.places.gradient = PLACE_WEIGHT * _choice_gradient(reading.places, places)
    related = (np.tanh(reading.pair_scores.value[:, 1:] / 2) + 1) / 2
    reading.pair_scores.gradient = np.column_stack(
        [reading.head_chances - is_head, related - relations]
    )
    tape.run_backwards()


def _choice_gradient(scores: Node, answers: Indexes) -> Floats:
    gradient = softmax(scores.value.reshape(answers.size, -1))
    gradient[np.arange(answers.size), answers.ravel()] -= 1
    return gradient.reshape(scores.value.shape)


def _count_features(examples: Sequence[Example]) -> tuple[NDArray[np.uint32], Indexes]:
    features = b"".join([bytes(4), *(w.features for example in examples for w in example.words)])
    hashes, counts = np.unique(np.frombuffer(features, "<u4"), return_counts=True)
    kept = (counts >= RAREST_FEATURE) | (hashes == 0)
    return hashes[kept], counts[kept]


class _Adam:
    """Adam with decoupled weight decay, which changes its weights in place."""

    def __init__(self, weights: Floats) -> None:
        self.weights, self.steps = weights, 0
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Floats, rate: float, part: Indexes | slice) -> None:
        self.steps += 1
        mean = self.mean[part] = 0.9 * self.mean[part] + 0.1 * gradient
        square = self.square[part] = 0.99 * self.square[part] + 0.01 * gradient * gradient
        correction = (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        change = correction * mean / (np.sqrt(square) + 1e-8) + WEIGHT_DECAY * self.weights[part]
        self.weights[part] -= rate * change
