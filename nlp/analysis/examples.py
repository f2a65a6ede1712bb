"""Carry experts' annotation over to the analyser's own sentences and words, to train on."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nlp.analysis import network
from nlp.analysis.sentences import split_sentences
from nlp.analysis.tape import Floats, Indexes
from nlp.analysis.words import Sentence, Word, split_words
from nlp.document import CASES, Document
from nlp.tags import arguments, phrases_by_offset


class Example(NamedTuple):
    """A sentence, with the answers that the network should give."""

    words: list[Word]
    boundaries: Indexes  # of each word
    is_head: Floats  # of each pair of phrases
    relations: Floats  # of each pair
    links: Indexes  # of each phrase
    places: Indexes  # of each phrase and case


def make_examples(document: Document) -> Iterator[Example]:
    under = phrases_by_offset(document)
    for span in split_sentences(document.text):
        yield _example(document, under, split_words(document.text, span))


def _example(document: Document, under: list[int], sentence: Sentence) -> Example:
    # Where a word straddles two of the experts' phrases, they become one.
    boundaries: list[int] = []
    own: dict[int, int] = {}  # the experts' phrase numbers to ours
    sources: list[int] = []
    for cut, next_cut in pairwise(sentence.cuts):
        first = under[sentence.morphemes[cut].start]
        last = under[sentence.morphemes[next_cut - 1].end - 1]
        if sources and first <= sources[-1]:
            boundaries.append(network.INSIDE)
            sources[-1] = last
        else:
            starts_bunsetsu = document.phrases[first].starts_bunsetsu or not sources
            boundaries.append(network.STARTS_BUNSETSU if starts_bunsetsu else network.STARTS_PHRASE)
            sources.append(last)
        own |= dict.fromkeys(range(first, last + 1), len(sources) - 1)

    count = len(sources)
    is_head = np.zeros((count, count), np.float32)
    relations = np.zeros((count, count, len(network.RELATIONS)), np.float32)
    for index, source in enumerate(sources):
        phrase = document.phrases[source]
        head = own.get(-1 if phrase.parent is None else phrase.parent, -1)
        is_head[index, head if head > index else -1] = 1
        for number, relation in enumerate(network.RELATIONS):
            for tag in arguments(phrase, relation):
                if tag.phrase in own:
                    relations[own[tag.phrase], index, number] = 1
    pairs = np.triu_indices(count, 1)
    return Example(
        sentence.words,
        np.array(boundaries),
        is_head[pairs],
        np.hstack([relations[pairs], relations[pairs[::-1]]]),
        np.array([network.LINKS.index(document.phrases[source].link) for source in sources]),
        np.array([[_place(document, source, case) for case in CASES] for source in sources]),
    )


def _place(document: Document, index: int, case: str) -> int:
    phrase = document.phrases[index]
    in_text = [tag.phrase for tag in arguments(phrase, case) if tag.phrase is not None]
    if case in phrase.omitted:
        return network.OMITTED_IN_TEXT if in_text else network.OMITTED_OUTSIDE
    if any(document.phrases[argument].parent == index for argument in in_text):
        return network.IN_CHILD
    return network.IN_PARENT if phrase.parent in in_text else network.UNTAGGED
