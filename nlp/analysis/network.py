"""The network that finds base phrases, their heads and their omitted cases.

One LSTM reads a sentence's words and marks where phrases start. Two more read the phrases. Every
phrase is scored against every later one as its head, and then hears from its likely children and
heads before its cases are judged, so that a doubtful parse gives a doubtful answer.

This is the network in NumPy, for analysing. `training.models` has the same one in torch.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nlp.analysis.lstm import Floats, Indexes, Steps, bilstm
from nlp.analysis.words import FEATURES, Word

# How a word begins.
INSIDE, STARTS_PHRASE, STARTS_BUNSETSU = range(3)
LINKS = "DPAI"
# Where a phrase's argument of one case is.
UNTAGGED, IN_CHILD, IN_PARENT, OMITTED_IN_TEXT, OMITTED_OUTSIDE = range(5)
PLACES = 5
PHRASE_LAYERS = 2
# The class of each distance between two phrases; the last stands for all beyond it.
DISTANCES = np.array([0, 0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8])
FAINTEST_HEAD = 0.03  # a head less likely than this is not listened to

Vocabulary = NDArray[np.uint32]  # sorted hashes of features; the first, 0, is the unknown one


class Pairs(NamedTuple):
    """Each phrase with each later phrase of its sentence, in order."""

    child: Indexes
    head: Indexes
    first: Indexes  # of each phrase, its first pair; a sentence's last phrase has none


class Reading(NamedTuple):
    """The network's scores for the phrases of a batch."""

    pairs: Pairs
    heads: Floats  # of each pair
    links: Floats
    places: Floats  # PLACES for each case


class Network:
    """The last row of a layer's weights is its bias."""

    def __init__(self, vocabulary: Vocabulary, weights: dict[str, Floats]) -> None:
        self.vocabulary, self.weights = vocabulary, weights

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            weights = {name: file[name].astype(np.float32) for name in set(file) - {"vocabulary"}}
            vocabulary = file["vocabulary"]
        # A file from Darega 0.1.0 has neither a scale nor weights for turns.
        weights["embedding"] *= weights.pop("embedding scale", 1)
        weights.setdefault("turn", np.zeros_like(weights["embedding"][0]))
        return cls(vocabulary, weights)

    def save(self, path: Path) -> None:
        """The embedding is most of the file, so it takes a byte a weight, and the rest take two."""
        embedding = self.weights["embedding"]
        scale = np.abs(embedding).max(1, keepdims=True).clip(0.01) / 127
        arrays = {name: weights.astype(np.float16) for name, weights in self.weights.items()}
        arrays["embedding"] = np.rint(embedding / scale).astype(np.int8)
        arrays["embedding scale"] = scale.astype(np.float16)
        np.savez(path, allow_pickle=False, vocabulary=self.vocabulary, **arrays)

    def embed(self, sentences: Sequence[Sequence[Word]], in_turn: NDArray[np.bool_]) -> Floats:
        """A row for each word: the sum of its features. `in_turn` marks the words of dialogue."""
        rows, which = look_up(self.vocabulary, sentences)
        table = self.weights["embedding"]
        distinct = table.take(rows[:, 0], axis=0)
        for feature in rows.T[1:]:
            distinct += table.take(feature, axis=0)
        embedded: Floats = distinct[which]
        embedded[in_turn] += self.weights["turn"]
        return embedded

    def read_words(self, embedded: Floats, lengths: Indexes) -> tuple[Floats, Floats]:
        """Each word's state in its sentence, and its scores for how it begins."""
        states = bilstm(embedded, Steps(lengths), self.weights["word lstm"])
        return states, self._layer("boundary", self._layer("boundary hidden", states).clip(0))

    def read_phrases(
        self, embedded: Floats, words: Floats, starts: Indexes, lengths: Indexes
    ) -> Reading:
        """`starts` are the phrases' first words, and `lengths` the sentences' counts of phrases."""
        lasts = np.append(starts[1:], len(words)) - 1
        states = self._layer("phrase", np.hstack([words[starts], words[lasts], embedded[starts]]))
        steps = Steps(lengths)
        for layer in range(PHRASE_LAYERS):
            states += bilstm(states, steps, self.weights[f"phrase lstm {layer}"])

        pairs, distances = _pair_up(lengths)
        together = self._layer("child", states).take(pairs.child, axis=0)
        together += self._layer("head", states).take(pairs.head, axis=0)
        together += self.weights["distance"].take(distances, axis=0)
        np.maximum(together, 0, out=together)
        heads = together @ self.weights["pair"][:-1, 0]

        probabilities = _head_probabilities(heads, pairs)
        likely = np.flatnonzero(probabilities > FAINTEST_HEAD)
        said = together[likely] * probabilities[likely, None]
        from_children = _sum_into(said, pairs.head[likely], len(starts))
        from_heads = _sum_into(said, pairs.child[likely], len(starts))
        hidden = self._layer("judge", np.hstack([states, from_children, from_heads])).clip(0)
        return Reading(pairs, heads, self._layer("link", hidden), self._layer("place", hidden))

    def _layer(self, name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self.weights[name][:-1]
        outputs += self.weights[name][-1]
        return outputs


def look_up(vocabulary: Vocabulary, sentences: Sequence[Sequence[Word]]) -> tuple[Indexes, Indexes]:
    """The embedding rows of each distinct word, and which of those each word is."""
    distinct: dict[bytes, int] = {}
    which = [distinct.setdefault(w.features, len(distinct)) for s in sentences for w in s]
    hashes = np.frombuffer(b"".join(distinct), "<u4").reshape(-1, FEATURES)
    rows = np.searchsorted(vocabulary, hashes, side="right") - 1
    return np.where(vocabulary[rows] == hashes, rows, 0), np.array(which)


def softmax(scores: Floats) -> Floats:
    probabilities: Floats = np.exp(scores - scores.max(-1, keepdims=True))
    probabilities /= probabilities.sum(-1, keepdims=True)
    return probabilities


def _pair_up(lengths: Indexes) -> tuple[Pairs, Indexes]:
    """The pairs, and a class for how far apart they are and whether the head ends the sentence."""
    phrases = np.arange(lengths.sum())
    later = np.repeat(np.cumsum(lengths), lengths) - 1 - phrases
    first = np.cumsum(later) - later
    child = np.repeat(phrases, later)
    distance = np.arange(len(child)) - first[child] + 1
    classes = 2 * DISTANCES.take(distance, mode="clip") + (distance == later[child])
    return Pairs(child, child + distance, first), classes


def _head_probabilities(scores: Floats, pairs: Pairs) -> Floats:
    odds = np.exp(scores.astype(np.float64))  # wide enough to need no shift
    shares: Floats = (odds / np.bincount(pairs.child, odds)[pairs.child]).astype(scores.dtype)
    return shares


def _sum_into(values: Floats, groups: Indexes, count: int) -> Floats:
    """For each of `count` groups, the sum of its rows."""
    width = values.shape[1]
    sums = np.zeros((count, width), values.dtype)
    # add.at is quick only on one dimension.
    np.add.at(sums.ravel(), (groups[:, None] * width + np.arange(width)).ravel(), values.ravel())
    return sums
