"""Lessons as windows with their right answers, and the loss on a batch of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from nlp.resolver.candidates import FIRST_PHRASE, RELATIONS
from nlp.resolver.labels import Lesson
from nlp.resolver.network import IMPOSSIBLE, Network, Row, allowed_for
from nlp.resolver.windows import Window, Windower
from nlp.training.hardware import device


class Answer(NamedTuple):
    """A target in its window's numbering."""

    phrase: int
    relation: int
    candidates: list[int]
    weight: float


class Example(NamedTuple):
    window: Window
    answers: list[Answer]
    is_predicate: list[bool]  # of each phrase, or empty where that is unknown


def make_examples(lesson: Lesson, windower: Windower) -> Iterator[Example]:
    """The windows that have something to teach. An answer out of a window's sight is unknown."""
    waiting = sorted(lesson.targets, key=lambda target: target.phrase, reverse=True)
    for window in windower.windows(lesson.candidates.document):
        first, answers = window.phrases.start, []
        while waiting and waiting[-1].phrase in window.own:
            target = waiting.pop()
            phrase, relation = target.phrase - first, RELATIONS.index(target.relation)
            allowed = allowed_for(window, phrase, relation)
            seen = [
                candidate if candidate < FIRST_PHRASE else candidate - first
                for candidate in sorted(target.candidates)
                if candidate < FIRST_PHRASE or candidate - FIRST_PHRASE in window.phrases
            ]
            if right := [candidate for candidate in seen if allowed[candidate]]:
                answers.append(Answer(phrase, relation, right, target.weight))
        if answers:
            known = lesson.predicates
            flags = [] if known is None else [phrase in known for phrase in window.phrases]
            yield Example(window, answers, flags)


def loss_of(network: Network, batch: Sequence[Example]) -> torch.Tensor:
    windows = [example.window for example in batch]
    answers = [(index, answer) for index, example in enumerate(batch) for answer in example.answers]
    phrases = network.read(windows)
    rows = [Row(index, answer.phrase, answer.relation) for index, answer in answers]
    scores = network.scorer(phrases, windows, rows)
    is_wrong = torch.ones(scores.shape, dtype=torch.bool)
    is_wrong[
        [row for row, (_, answer) in enumerate(answers) for _ in answer.candidates],
        [candidate for _, answer in answers for candidate in answer.candidates],
    ] = False
    weights = torch.tensor([answer.weight for _, answer in answers], device=device())
    right = scores.masked_fill(is_wrong.to(device()), IMPOSSIBLE).logsumexp(-1)
    loss: torch.Tensor = -(weights * right).sum() / weights.sum()

    if flags := [flag for example in batch for flag in example.is_predicate]:
        guesses = network.scorer.is_predicate(phrases).squeeze(-1).float()
        known = torch.cat([guesses[i, : len(e.is_predicate)] for i, e in enumerate(batch)])
        loss = loss + binary_cross_entropy_with_logits(known, known.new_tensor(flags))
    return loss
