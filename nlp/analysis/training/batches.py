"""Examples as padded tensors, with the answers that a model should give."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from nlp.analysis.network import LINKS, OMITTED_IN_TEXT, PLACES, Vocabulary, look_up
from nlp.analysis.training.examples import RELATIONS, Example
from nlp.analysis.words import FEATURES
from nlp.document import CASES
from nlp.training.hardware import device

# A mark is all that its sentence teaches, so it counts for more than one answer of a tree.
_MARK_WEIGHT = 3.0


class Answers(NamedTuple):
    """A model's scores, or the probabilities that it should give, zero where none is known."""

    boundaries: Tensor  # sentence, word, how it begins
    heads: Tensor  # sentence, child, head
    relations: Tensor  # sentence, child, head, RELATIONS in each direction
    links: Tensor  # sentence, phrase, LINKS
    places: Tensor  # sentence, phrase, case, PLACES
    subjects: Tensor  # sentence, phrase, whether ガ is not omitted or omitted


class Batch(NamedTuple):
    examples: Sequence[Example]
    rows: Tensor  # sentence, word, feature
    lengths: Tensor  # in words
    in_turn: Tensor


class Lesson(NamedTuple):
    batch: Batch
    starts_phrase: Tensor  # sentence, word
    answers: Answers


def group(examples: Sequence[Example], words: int, rng: Random) -> Iterator[list[Example]]:
    """Groups of about so many words. Lengths within one are alike, so that little is padding."""
    members: list[Example] = []
    size = 0
    for example in sorted(examples, key=lambda e: len(e.words) * rng.uniform(1, 1.4)):
        members.append(example)
        size += len(example.words)
        if size >= words:
            yield members
            members, size = [], 0
    if members:
        yield members


def make_batch(examples: Sequence[Example], vocabulary: Vocabulary) -> Batch:
    lengths = np.array([len(example.words) for example in examples])
    distinct, which = look_up(vocabulary, [example.words for example in examples])
    rows = np.zeros((len(examples), lengths.max(), FEATURES), np.int32)
    rows[np.arange(lengths.max()) < lengths[:, None]] = distinct[which]
    in_turn = np.array([example.in_turn for example in examples])
    return Batch(examples, *(torch.from_numpy(a).to(device()) for a in (rows, lengths, in_turn)))


def make_lesson(examples: Sequence[Example], vocabulary: Vocabulary) -> Lesson:
    """The examples must have trees or marks."""
    count, words = len(examples), max(len(example.words) for example in examples)
    phrases = max(int(np.count_nonzero(example.boundaries)) for example in examples)
    starts_phrase = np.zeros((count, words), bool)
    shapes = [(words, 3), (phrases, phrases), (phrases, phrases, 2 * len(RELATIONS))]
    shapes += [(phrases, len(LINKS)), (phrases, len(CASES), PLACES), (phrases, 2)]
    arrays = [np.zeros((count, *shape), np.float16) for shape in shapes]
    for row, example in enumerate(examples):
        boundaries, heads, relations, links, places, subjects = (array[row] for array in arrays)
        starts_phrase[row, : len(example.words)] = example.boundaries
        for phrase, omitted in example.marks:
            subjects[phrase, int(omitted)] = _MARK_WEIGHT
        if tree := example.tree:
            own, known_places = np.arange(len(tree.links)), np.array(tree.places)
            boundaries[np.arange(len(example.words)), example.boundaries] = 1
            heads[own[:-1], tree.heads] = 1
            links[own, tree.links] = 1
            places[own[:, None], np.arange(len(CASES)), known_places] = 1
            subjects[own, (known_places[:, 0] >= OMITTED_IN_TEXT).astype(int)] = 1
            for argument, predicate, kind in tree.relations:
                relations[argument, predicate, kind] = 1
                relations[predicate, argument, len(RELATIONS) + kind] = 1
    starts, *answers = (torch.from_numpy(a).to(device()) for a in (starts_phrase, *arrays))
    return Lesson(make_batch(examples, vocabulary), starts, Answers(*answers))
