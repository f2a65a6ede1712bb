"""Carry experts' annotation over to the analyser's own sentences and words, to train on."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nlp.analysis import network
from nlp.analysis.sentences import split_sentences
from nlp.analysis.tape import Floats, Indexes
from nlp.analysis.words import Sentence, Word, split_words
from nlp.document import CASES, Document, Phrase, Tag
from nlp.formats.knp import read_knp
from nlp.problems import InputError, Problem, gettext_noop

NOT_A_CORPUS = gettext_noop(
    "This folder has no list of %(split)s documents. "
    "Name a corpus laid out like KWDLC, with knp/ and id/%(split)s.id."
)
MISSING_DOCUMENT = gettext_noop(
    "The document %(id)s is listed here but is not under knp/. Add it, or remove it from the list."
)


class Example(NamedTuple):
    """A sentence, with the answers that the network should give."""

    words: list[Word]
    boundaries: Indexes  # of each word
    is_head: Floats  # of each pair of phrases
    relations: Floats  # of each pair
    links: Indexes  # of each phrase
    places: Indexes  # of each phrase and case


def read_split(corpus: Path, split: str) -> Iterator[Document | Problem]:
    """The documents of a corpus's train, dev or test split."""
    lists = [corpus / folder / f"{split}.id" for folder in ("id/split_for_pas", "id")]
    listed = next(filter(Path.is_file, lists), None)
    if listed is None:
        raise InputError(Problem(NOT_A_CORPUS, {"split": split}, str(corpus)))
    files = {path.stem: path for path in (corpus / "knp").rglob("*.knp")}
    for name in listed.read_text(encoding="utf-8-sig").split():
        if name not in files:
            raise InputError(Problem(MISSING_DOCUMENT, {"id": name}, str(listed)))
        with files[name].open(encoding="utf-8-sig", errors="replace") as lines:
            yield from read_knp(lines, str(files[name]))


def phrases_by_offset(document: Document) -> list[int]:
    """The phrase under each character of a document that was read from KNP."""
    return [i for i, phrase in enumerate(document.phrases) for _ in range(phrase.start, phrase.end)]


def arguments(phrase: Phrase, relation: str) -> list[Tag]:
    """A phrase's tags of one relation, with its variants such as ガ≒ and 判ガ."""
    return [tag for tag in phrase.tags if tag.relation.strip("判≒") == relation]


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
