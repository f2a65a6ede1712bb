"""The built-in analyser: raw text to phrases, dependencies and omitted cases."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from nlp.analysis.lstm import Floats
from nlp.analysis.markup import mask_markup
from nlp.analysis.network import (
    INSIDE,
    LINKS,
    OMITTED_IN_TEXT,
    PLACES,
    STARTS_BUNSETSU,
    Network,
    softmax,
)
from nlp.analysis.sentences import find_sentences, find_title_end
from nlp.analysis.weights import NETWORK, weights_file
from nlp.analysis.words import Sentence, split_words
from nlp.document import CASES, Document, Estimate, Phrase, RawDocument

# How sure the network must be that a case is omitted. F1 on the dev splits is level around these.
THRESHOLDS = {"ガ": 0.45, "ヲ": 0.4, "ニ": 0.4}
# Enough to keep NumPy busy, and few enough to stay in the processor's cache.
_WORDS_AT_ONCE = 2000


class _Parse(NamedTuple):
    """A sentence's phrases, a list for each of their properties."""

    sizes: list[int]  # in words
    starts_bunsetsu: list[bool]
    heads: list[int]  # counted within the sentence; 0 for the last phrase, which has none
    links: list[int]
    omitted: list[tuple[str, ...]]
    estimates: list[tuple[Estimate, ...]]


def analyse(
    documents: Sequence[RawDocument],
    *,
    sentences: int | None = None,
    cases: Sequence[str] = ("ガ",),
    network: Network | None = None,
) -> list[Document]:
    """Analyse each document's first `sentences` sentences, or all. Batches are much quicker."""
    split = [split_document(document, sentences) for document in documents]
    all_sentences = [sentence for document in split for sentence in document]
    parses = iter(_parse_all(network or _network(), all_sentences, cases))
    analysed = []
    for document, its_sentences in zip(documents, split, strict=True):
        phrases: list[Phrase] = []
        for number, sentence in enumerate(its_sentences):
            phrases += _phrases(sentence, next(parses), number, len(phrases))
        title_end = find_title_end(document, [sentence.span for sentence in its_sentences])
        analysed.append(
            Document(document.id, document.text, tuple(phrases), "", document.turns, title_end)
        )
    return analysed


def split_document(document: RawDocument, limit: int | None = None) -> list[Sentence]:
    """A document's sentences and words, as the network reads them."""
    text, in_turn = mask_markup(document.text), bool(document.turns)
    return [split_words(text, span, in_turn) for span in find_sentences(document, limit)]


@cache
def _network() -> Network:
    return Network.load(weights_file(NETWORK))


def _phrases(sentence: Sentence, parse: _Parse, number: int, first: int) -> Iterator[Phrase]:
    """The phrases of a document's sentence `number`, which starts with its phrase `first`."""
    morphemes, cuts, start = sentence.morphemes, sentence.cuts, 0
    for size, starts_bunsetsu, head, link, omitted, estimates in zip(*parse, strict=True):
        own = tuple(morphemes[cuts[start] : cuts[start + size]])
        start += size
        parent, kind = (first + head, LINKS[link]) if head else (None, "D")
        yield Phrase(number, own, parent, kind, starts_bunsetsu, omitted, (), estimates)


def _parse_all(
    network: Network, sentences: Sequence[Sentence], cases: Sequence[str]
) -> list[_Parse]:
    """Parse sentences of like length together, so that no step of an LSTM is nearly empty."""
    parses: dict[int, _Parse] = {}
    batch: list[int] = []
    size = 0
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index].words)):
        batch.append(index)
        size += len(sentences[index].words)
        if size >= _WORDS_AT_ONCE or len(parses) + len(batch) == len(sentences):
            parsed = _parse(network, [sentences[i] for i in batch], cases)
            parses.update(zip(batch, parsed, strict=True))
            batch, size = [], 0
    return [parses[index] for index in range(len(sentences))]


def _parse(
    network: Network, sentences: Sequence[Sentence], cases: Sequence[str]
) -> Iterator[_Parse]:
    lengths = np.array([len(sentence.words) for sentence in sentences])
    in_turn = np.repeat([sentence.in_turn for sentence in sentences], lengths)
    embedded = network.embed([sentence.words for sentence in sentences], in_turn)
    words, boundary_scores = network.read_words(embedded, lengths)

    boundaries, first_words = boundary_scores.argmax(1), np.cumsum(lengths) - lengths
    boundaries[first_words] = STARTS_BUNSETSU
    starts = np.flatnonzero(boundaries != INSIDE)
    counts = np.add.reduceat(boundaries != INSIDE, first_words, dtype=np.intp)
    reading = network.read_phrases(embedded, words, starts, counts)

    omitted, estimates = _judge_cases(reading.places, cases)
    sizes = np.diff(starts, append=len(boundaries)).tolist()
    starts_bunsetsu = (boundaries[starts] == STARTS_BUNSETSU).tolist()
    links = reading.links.argmax(1).tolist()
    scores, first_pairs = reading.heads.tolist(), reading.pairs.first.tolist()
    for start, end in pairwise(accumulate(counts.tolist(), initial=0)):
        own = slice(start, end)
        heads = _choose_heads(scores, first_pairs[own], starts_bunsetsu[own])
        yield _Parse(
            sizes[own], starts_bunsetsu[own], heads, links[own], omitted[own], estimates[own]
        )


def _judge_cases(
    scores: Floats, cases: Sequence[str]
) -> tuple[list[tuple[str, ...]], list[tuple[Estimate, ...]]]:
    """For each phrase, which of the cases it omits, and an estimate for each of those."""
    places = softmax(scores.reshape(len(scores), len(CASES), PLACES))
    omitted: list[tuple[str, ...]] = [()] * len(scores)
    estimates: list[tuple[Estimate, ...]] = [()] * len(scores)
    for column, case in enumerate(CASES):
        either = places[:, column, OMITTED_IN_TEXT:].sum(1)
        for phrase in np.flatnonzero(either > THRESHOLDS[case]).tolist() if case in cases else ():
            probability = float(either[phrase])
            in_text = float(places[phrase, column, OMITTED_IN_TEXT]) / probability
            omitted[phrase] += (case,)
            doubt = round(max(1 - probability, 0), 2)
            estimates[phrase] += (Estimate(case, doubt, round(in_text, 2)),)
    return omitted, estimates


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
