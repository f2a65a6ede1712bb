"""The built-in analyser: raw text to phrases, dependencies and omitted cases."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from nlp.analysis.network import (
    INSIDE,
    LINKS,
    OMITTED_IN_TEXT,
    PLACES,
    STARTS_BUNSETSU,
    Network,
    softmax,
)
from nlp.analysis.sentences import find_sentences
from nlp.analysis.tape import Tape
from nlp.analysis.weights import NETWORK, weights_file
from nlp.analysis.words import Sentence, split_words
from nlp.document import CASES, Document, Phrase, RawDocument

# How sure the network must be that a case is omitted: the best F1 on the dev splits.
THRESHOLD = 0.4
# Enough to keep NumPy busy, and few enough to stay in the processor's cache.
_WORDS_AT_ONCE = 2000


class _Parse(NamedTuple):
    """A sentence's phrases, a list for each of their properties."""

    sizes: list[int]
    starts_bunsetsu: list[bool]
    heads: list[int]  # counted within the sentence; the last phrase has none
    links: list[int]
    omitted: list[int]  # a bit for each of CASES


def analyse(
    documents: Sequence[RawDocument],
    *,
    sentences: int | None = None,
    cases: Sequence[str] = ("ガ",),
    network: Network | None = None,
) -> list[Document]:
    """Analyse each document's first `sentences` sentences, or all. Batches are much quicker."""
    split = [
        [split_words(document.text, span) for span in find_sentences(document, sentences)]
        for document in documents
    ]
    parses = iter(_parse_all(network or _network(), [s for document in split for s in document]))
    omissions = [
        tuple(case for bit, case in enumerate(CASES) if bits >> bit & 1 and case in cases)
        for bits in range(2 ** len(CASES))
    ]
    analysed = []
    for document, its_sentences in zip(documents, split, strict=True):
        phrases: list[Phrase] = []
        for number, (_, morphemes, cuts) in enumerate(its_sentences):
            first, end = len(phrases), 0
            for size, starts_bunsetsu, head, link, bits in zip(*next(parses), strict=True):
                own = tuple(morphemes[cuts[end] : cuts[end := end + size]])
                parent, kind = (first + head, LINKS[link]) if head else (None, "D")
                phrases.append(Phrase(number, own, parent, kind, starts_bunsetsu, omissions[bits]))
        analysed.append(
            Document(
                document.id, document.text, tuple(phrases), "", document.turns, document.title_end
            )
        )
    return analysed


@cache
def _network() -> Network:
    return Network.load(weights_file(NETWORK))


def _parse_all(network: Network, sentences: Sequence[Sentence]) -> list[_Parse]:
    """Sentences of like length go together, so that no step of an LSTM is nearly empty."""
    parses: dict[int, _Parse] = {}
    batch: list[int] = []
    size = 0
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index].words)):
        batch.append(index)
        size += len(sentences[index].words)
        if size >= _WORDS_AT_ONCE or len(parses) + len(batch) == len(sentences):
            parses.update(zip(batch, _parse(network, [sentences[i] for i in batch]), strict=True))
            batch, size = [], 0
    return [parses[index] for index in range(len(sentences))]


def _parse(network: Network, sentences: Sequence[Sentence]) -> Iterator[_Parse]:
    tape, table = Tape(), network.weights["embedding"]
    rows, which = network.look_up([sentence.words for sentence in sentences])
    embedded = tape.take((tape.take(*((table, column) for column in rows.T)), which))
    lengths = np.array([len(sentence.words) for sentence in sentences])
    words, boundary_scores = network.read_words(tape, embedded, lengths)

    boundaries, first_words = boundary_scores.value.argmax(1), np.cumsum(lengths) - lengths
    boundaries[first_words] = STARTS_BUNSETSU
    starts = np.flatnonzero(boundaries != INSIDE)
    counts = np.add.reduceat(boundaries != INSIDE, first_words, dtype=np.intp)
    reading = network.read_phrases(tape, embedded, words, starts, counts)

    places = softmax(reading.places.value.reshape(len(starts), len(CASES), PLACES))
    is_omitted = places[:, :, OMITTED_IN_TEXT:].sum(2) > THRESHOLD
    omitted = (is_omitted @ 2 ** np.arange(len(CASES))).tolist()
    sizes = np.diff(starts, append=len(boundaries)).tolist()
    starts_bunsetsu = (boundaries[starts] == STARTS_BUNSETSU).tolist()
    links = reading.links.value.argmax(1).tolist()
    scores, first_pairs = reading.pair_scores.value[:, 0].tolist(), reading.pairs.first.tolist()
    end = 0
    for count in counts.tolist():
        own = slice(end, end := end + count)
        heads = _choose_heads(scores, first_pairs[own], starts_bunsetsu[own])
        yield _Parse(sizes[own], starts_bunsetsu[own], heads, links[own], omitted[own])


def _choose_heads(
    scores: Sequence[float], first_pairs: Sequence[int], starts_bunsetsu: Sequence[bool]
) -> list[int]:
    """From the right, each phrase's best head among those that cross no link already made.

    Only a bunsetsu's last phrase may depend on another bunsetsu. 0 stands for no head.
    """
    heads = [0] * len(first_pairs)
    limit = last = len(heads) - 1
    bunsetsu_end = last
    for child in reversed(range(last)):
        if starts_bunsetsu[child + 1]:
            bunsetsu_end, limit = child, last
        else:
            limit = bunsetsu_end
        offset = first_pairs[child] - child - 1
        best = head = child + 1
        while head < limit:
            head = heads[head]
            if scores[offset + head] > scores[offset + best]:
                best = head
        heads[child] = best
    return heads
