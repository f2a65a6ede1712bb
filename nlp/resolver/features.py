"""Features of phrases and of pairs: what the analyser knows, and the encoder need not learn."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nlp.document import Phrase, Turn

PHRASE_FEATURES = 4096  # they are hashed, so that a model needs no list of them
_STEPS = 4  # along the tree, up or down
_DISTANCES = (-12, -8, -5, -3, -2, -1, 0, 2, 3, 5, 8, 12, 20)
_PATHS = 2 * _STEPS**2
PAIR_FEATURES = _PATHS + len(_DISTANCES) + 1 + 2
TURN_FEATURES = 3  # the same turn, the same speaker in another turn, or another speaker

_FUNCTIONAL = ("助詞", "助動詞", "判定詞", "接尾辞", "特殊")


def describe_phrases(phrases: Sequence[Phrase]) -> NDArray[np.int16]:
    """A row of feature numbers for each phrase of a document."""
    children = defaultdict(set)
    for phrase in phrases:
        children[phrase.parent].add(_particles(phrase))
    rows = []
    for index, phrase in enumerate(phrases):
        words = [m for m in phrase.morphemes if m.pos != "特殊"] or phrase.morphemes
        head = next((m for m in reversed(words) if m.pos not in _FUNCTIONAL), words[0])
        forms = [m.conjugation_form for m in words if m.conjugation_form != "*"]
        features = (
            (head.pos, head.subpos),
            (words[-1].pos, words[-1].subpos),
            _particles(phrase),
            forms[-1:],
            [m.lemma for m in words if m.pos == "接尾辞" and m.conjugation_form != "*"][:1],
            (phrase.link, phrase.parent is None, phrase.morphemes[-1].subpos == "読点"),
            (min(phrase.sentence, 2), phrase.starts_bunsetsu),
            sorted(children[index] & {"が", "を", "に", "は", "も"}),
        )
        rows.append([crc32(repr(f).encode()) % PHRASE_FEATURES for f in enumerate(features)])
    return np.array(rows, np.int16)


def describe_pairs(
    phrases: Sequence[Phrase], first: int, turns: Sequence[Turn]
) -> NDArray[np.uint8]:
    """For each phrase and candidate: the path, the distance, whether they start alike, their turns.

    `first` is the number of the first phrase in its document.
    """
    count = len(phrases)
    above = np.eye(count, dtype=np.float32)  # each phrase's ancestors, and itself
    for index in reversed(range(count)):
        parent = phrases[index].parent
        if parent is not None and parent - first < count:
            above[index] += above[parent - first]
    steps = np.minimum(above.sum(1)[:, None] - above @ above.T, _STEPS - 1).astype(int)
    sentences = np.array([phrase.sentence for phrase in phrases])
    apart = np.clip(sentences[:, None] - sentences, 0, _STEPS - 1)
    paths = np.where(apart, _STEPS + apart, steps) * _STEPS + steps.T
    distances = np.digitize(np.arange(count)[:, None] - np.arange(count), _DISTANCES)
    lemmas = np.array([phrase.morphemes[0].lemma[:20] for phrase in phrases])
    alike = lemmas[:, None] == lemmas
    columns = [paths, _PATHS + distances, PAIR_FEATURES - 1 - alike]
    return np.stack([*columns, PAIR_FEATURES + _turn_pairs(phrases, turns)], -1).astype(np.uint8)


def _turn_pairs(phrases: Sequence[Phrase], turns: Sequence[Turn]) -> NDArray[np.intp]:
    """Which of the TURN_FEATURES each pair has. A text that is no dialogue is one turn."""
    if not turns:
        return np.zeros((len(phrases), len(phrases)), np.intp)
    own = [max(bisect_right(turns, p.start, key=attrgetter("start")) - 1, 0) for p in phrases]
    numbers, speakers = np.array(own), np.array([turns[number].speaker for number in own])
    return np.select([speakers[:, None] != speakers, numbers[:, None] != numbers], [2, 1], 0)


def _particles(phrase: Phrase) -> str:
    return "".join(m.surface for m in phrase.morphemes if m.pos == "助詞")
