"""The network that finds base phrases, their heads and their omitted cases.

One LSTM reads a sentence's words and marks where phrases start. Two more read the phrases. Every
phrase is scored against every later one as its head, and then hears from its likely children and
heads before its cases are judged, so that a doubtful parse gives a doubtful answer.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nlp.analysis.lstm import Steps, bilstm
from nlp.analysis.tape import Floats, Indexes, Node, Tape
from nlp.analysis.words import FEATURES, Word
from nlp.document import CASES

# How a word begins.
INSIDE, STARTS_PHRASE, STARTS_BUNSETSU = range(3)
LINKS = "DPAI"
# Where a phrase's argument of one case is.
UNTAGGED, IN_CHILD, IN_PARENT, OMITTED_IN_TEXT, OMITTED_OUTSIDE = range(5)
PLACES = 5
# Learnt for their side effect alone: what each phrase of a pair is to the other.
RELATIONS = (*CASES, "ガ２", "外の関係")

EMBEDDING, WORD_STATE, PHRASE_STATE, PAIR, HIDDEN = 96, 64, 80, 96, 128
PHRASE_LAYERS = 2
DROPOUT = 0.25
_DISTANCES = np.array([0, 0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8])
_FAINTEST_HEAD = 0.03


class Pairs(NamedTuple):
    """Each phrase with each later phrase of its sentence, in order."""

    child: Indexes
    head: Indexes
    first: Indexes  # of each phrase, its first pair; a sentence's last phrase has none


class Reading(NamedTuple):
    """The network's scores for the phrases of a batch."""

    pairs: Pairs
    pair_scores: Node  # as a head, then RELATIONS in each direction
    head_chances: Floats
    links: Node
    places: Node  # PLACES for each case


class Network:
    def __init__(self, vocabulary: NDArray[np.uint32], weights: dict[str, Node]) -> None:
        self.vocabulary = vocabulary  # sorted hashes of features; the first, 0, is the unknown one
        self.weights = weights

    @classmethod
    def untrained(cls, vocabulary: NDArray[np.uint32], noise: np.random.Generator) -> Self:
        word, phrase = 2 * WORD_STATE, 2 * PHRASE_STATE
        layers = {
            "boundary hidden": (word, 48),
            "boundary": (48, 3),
            "phrase": (2 * word + EMBEDDING, phrase),
            "child": (phrase, PAIR),
            "head": (phrase, PAIR),
            "pair": (PAIR, 1 + 2 * len(RELATIONS)),
            "judge": (phrase + 2 * PAIR, HIDDEN),
            "link": (HIDDEN, len(LINKS)),
            "place": (HIDDEN, PLACES * len(CASES)),
        }
        shapes: dict[str, tuple[int, ...]] = {name: (m + 1, n) for name, (m, n) in layers.items()}
        shapes["word lstm"] = (2, 4, EMBEDDING + WORD_STATE + 1, WORD_STATE)
        for layer in range(PHRASE_LAYERS):
            shapes[f"phrase lstm {layer}"] = (2, 4, phrase + PHRASE_STATE + 1, PHRASE_STATE)
        values = {name: noise.normal(0, s[-2] ** -0.5, s) for name, s in shapes.items()}
        values["distance"] = noise.normal(0, 0.1, (2 * (_DISTANCES[-1] + 1), PAIR))
        values["embedding"] = noise.normal(0, 0.05, (len(vocabulary), EMBEDDING))
        return cls(vocabulary, {name: Node(v.astype(np.float32)) for name, v in values.items()})

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            names = set(file) - {"vocabulary"}
            return cls(file["vocabulary"], {n: Node(file[n].astype(np.float32)) for n in names})

    def save(self, path: Path) -> None:
        halved = {name: node.value.astype(np.float16) for name, node in self.weights.items()}
        np.savez(path, allow_pickle=False, vocabulary=self.vocabulary, **halved)

    def look_up(self, sentences: Sequence[Sequence[Word]]) -> tuple[Indexes, Indexes]:
        """The embedding rows of each distinct word, and which of those each word is."""
        distinct: dict[bytes, int] = {}
        which = [distinct.setdefault(w.features, len(distinct)) for s in sentences for w in s]
        hashes = np.frombuffer(b"".join(distinct), "<u4").reshape(-1, FEATURES)
        rows = np.searchsorted(self.vocabulary, hashes, side="right") - 1
        return np.where(self.vocabulary[rows] == hashes, rows, 0), np.array(which)

    def read_words(self, tape: Tape, embedded: Node, lengths: Indexes) -> tuple[Node, Node]:
        """Each word's state in its sentence, and its scores for how it begins."""
        embedded = tape.dropout(embedded, DROPOUT)
        states = bilstm(tape, embedded, Steps(lengths), self.weights["word lstm"])
        states = tape.dropout(states, DROPOUT)
        hidden = tape.relu(tape.linear(states, self.weights["boundary hidden"]))
        return states, tape.linear(hidden, self.weights["boundary"])

    def read_phrases(
        self, tape: Tape, embedded: Node, words: Node, starts: Indexes, lengths: Indexes
    ) -> Reading:
        """`starts` are the phrases' first words, and `lengths` the sentences' counts of phrases."""
        weights, count = self.weights, len(starts)
        lasts = np.append(starts[1:], len(words.value)) - 1
        edges = tape.join(
            tape.take((words, starts)),
            tape.take((words, lasts)),
            tape.dropout(tape.take((embedded, starts)), DROPOUT),
        )
        states, steps = tape.linear(edges, weights["phrase"]), Steps(lengths)
        for layer in range(PHRASE_LAYERS):
            read = bilstm(
                tape, tape.dropout(states, DROPOUT), steps, weights[f"phrase lstm {layer}"]
            )
            states = tape.add(states, read)
        states = tape.dropout(states, DROPOUT)

        pairs, distances = _pair_up(lengths)
        together = tape.relu(
            tape.take(
                (tape.linear(states, weights["child"]), pairs.child),
                (tape.linear(states, weights["head"]), pairs.head),
                (weights["distance"], distances),
            )
        )
        scores = tape.linear(together, weights["pair"])
        chances = _head_chances(scores.value[:, 0], pairs)

        likely = np.flatnonzero(chances > _FAINTEST_HEAD)
        heard = tape.join(
            states,
            tape.pool(together, likely, chances[likely], pairs.head[likely], count),
            tape.pool(together, likely, chances[likely], pairs.child[likely], count),
        )
        hidden = tape.dropout(tape.relu(tape.linear(heard, weights["judge"])), DROPOUT)
        links, places = tape.linear(hidden, weights["link"]), tape.linear(hidden, weights["place"])
        return Reading(pairs, scores, chances, links, places)


def softmax(scores: Floats) -> Floats:
    chances: Floats = np.exp(scores - scores.max(-1, keepdims=True))
    chances /= chances.sum(-1, keepdims=True)
    return chances


def _pair_up(lengths: Indexes) -> tuple[Pairs, Indexes]:
    """The pairs, and a class for how far apart they are and whether the head ends the sentence."""
    phrases = np.arange(lengths.sum())
    later = np.repeat(np.cumsum(lengths), lengths) - 1 - phrases
    first = np.cumsum(later) - later
    child = np.repeat(phrases, later)
    distance = np.arange(len(child)) - first[child] + 1
    classes = 2 * _DISTANCES.take(distance, mode="clip") + (distance == later[child])
    return Pairs(child, child + distance, first), classes


def _head_chances(scores: Floats, pairs: Pairs) -> Floats:
    odds = np.exp(scores.astype(np.float64))  # wide enough to need no shift
    chances: Floats = (odds / np.bincount(pairs.child, odds)[pairs.child]).astype(scores.dtype)
    return chances
