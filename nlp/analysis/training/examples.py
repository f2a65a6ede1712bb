"""Sentences to train on, in the analyser's own words, with whatever is known about each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from nlp.analysis import network
from nlp.analysis.builtin import analyse, split_document
from nlp.analysis.words import Sentence, Word
from nlp.document import CASES, Document, RawDocument
from nlp.tags import arguments, phrases_by_offset

# Learnt for their side effect alone: what each phrase of a pair is to the other.
RELATIONS = (*CASES, "ガ２", "外の関係")


class Mark(NamedTuple):
    """A predicate of which only this is known: whether its ガ is omitted."""

    start: int
    end: int
    omitted: bool


class MarkedDocument(NamedTuple):
    document: RawDocument
    marks: Sequence[Mark]


class Tree(NamedTuple):
    """The experts' analysis of a sentence, by the numbers of its phrases."""

    heads: list[int]  # of each phrase but the last
    links: list[int]
    places: list[list[int]]  # of each phrase and case
    relations: list[tuple[int, int, int]]  # argument, predicate, and which of RELATIONS


class Example(NamedTuple):
    """A sentence with a tree, with marks, or with nothing known about it."""

    words: Sequence[Word]
    in_turn: bool
    boundaries: Sequence[int] = ()  # how each word begins
    tree: Tree | None = None
    marks: Sequence[tuple[int, bool]] = ()  # a phrase, and whether its ガ is omitted


def unlabelled_examples(documents: Sequence[RawDocument]) -> list[Example]:
    return [Example(s.words, s.in_turn) for document in documents for s in split_document(document)]


def expert_examples(documents: Sequence[Document]) -> list[Example]:
    return [example for document in documents for example in _with_trees(document)]


def marked_examples(documents: Sequence[MarkedDocument]) -> list[Example]:
    """The sentences that have marks, divided into phrases by the analyser that is in use."""
    examples = []
    analysed = analyse([marked.document for marked in documents])
    for (raw, marks), document in zip(documents, analysed, strict=True):
        under = phrases_by_offset(document)
        known = [found for mark in marks for found in _marked_phrases(document, under, mark)]
        for sentence in split_document(raw):
            boundaries, own = _divide(document, under, sentence)
            if its_marks := [(own[phrase], omitted) for phrase, omitted in known if phrase in own]:
                examples.append(
                    Example(sentence.words, sentence.in_turn, boundaries, None, its_marks)
                )
    return examples


def _marked_phrases(document: Document, under: list[int], mark: Mark) -> list[tuple[int, bool]]:
    """Where a predicate covers several phrases, the first that is verbal omits its subject."""
    covered = sorted(set(under[mark.start : mark.end]))
    if mark.omitted:
        covered = [index for index in covered if document.phrases[index].is_verbal][:1] or covered[
            -1:
        ]
    return [(index, mark.omitted) for index in covered]


def _with_trees(document: Document) -> Iterator[Example]:
    under = phrases_by_offset(document)
    for sentence in split_document(document.raw):
        boundaries, own = _divide(document, under, sentence)
        yield Example(sentence.words, sentence.in_turn, boundaries, _tree(document, own))


def _divide(
    document: Document, under: list[int], sentence: Sentence
) -> tuple[list[int], dict[int, int]]:
    """How each word begins, and the sentence's own number for each of the document's phrases.

    Where a word straddles two of the document's phrases, they become one.
    """
    boundaries: list[int] = []
    own: dict[int, int] = {}
    count = 0
    for cut, next_cut in pairwise(sentence.cuts):
        first = under[sentence.morphemes[cut].start]
        last = under[sentence.morphemes[next_cut - 1].end - 1]
        if first in own:
            boundaries.append(network.INSIDE)
        else:
            starts_bunsetsu = document.phrases[first].starts_bunsetsu or not own
            boundaries.append(network.STARTS_BUNSETSU if starts_bunsetsu else network.STARTS_PHRASE)
            count += 1
        own |= dict.fromkeys(range(first, last + 1), count - 1)
    return boundaries, own


def _tree(document: Document, own: dict[int, int]) -> Tree:
    # Of the phrases that became one, the last speaks for all.
    sources = list({number: source for source, number in own.items()}.values())
    tree = Tree([], [], [], [])
    for number, source in enumerate(sources):
        phrase = document.phrases[source]
        head = -1 if phrase.parent is None else own.get(phrase.parent, -1)
        tree.heads.append(head if head > number else len(sources) - 1)
        tree.links.append(network.LINKS.index(phrase.link))
        tree.places.append([_place(document, source, case) for case in CASES])
        tree.relations.extend(
            (own[tag.phrase], number, kind)
            for kind, relation in enumerate(RELATIONS)
            for tag in arguments(phrase, relation)
            if tag.phrase in own
        )
    tree.heads.pop()
    return tree


def _place(document: Document, index: int, case: str) -> int:
    phrase = document.phrases[index]
    in_text = [tag.phrase for tag in arguments(phrase, case) if tag.phrase is not None]
    if case in phrase.omitted:
        return network.OMITTED_IN_TEXT if in_text else network.OMITTED_OUTSIDE
    if any(document.phrases[argument].parent == index for argument in in_text):
        return network.IN_CHILD
    return network.IN_PARENT if phrase.parent in in_text else network.UNTAGGED
