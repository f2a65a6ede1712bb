"""Use a trained resolver: find arguments, and answer questions."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from nlp.document import RawDocument
from nlp.questions.predicates import find_predicates
from nlp.questions.records import Kind, Span
from nlp.resolver.candidates import (
    FIRST_PHRASE,
    RELATIONS,
    Candidates,
    Slot,
    find_candidates,
    in_batches,
)
from nlp.resolver.cards import BUILTIN, read_card
from nlp.resolver.choices import Choices, Slots, case_slots, make_choices
from nlp.resolver.decoding import Belief, decode
from nlp.resolver.records import Argument, Asked, Suggestion
from nlp.resolver.windows import Window, Windower

_NEGLIGIBLE = 1e-4
_NO_ARGUMENT = (Kind.NONE, Kind.OTHER)


class Runtime(Protocol):
    """A network, in torch (`network.Network`) or exported (`exported.ExportedNetwork`)."""

    def windower(self) -> Windower: ...

    def batches(self, windows: Sequence[Window]) -> Iterator[list[int]]:
        """The indexes of the windows that are to be read together."""

    def read(self, windows: Sequence[Window]) -> tuple[Any, NDArray[np.bool_]]:
        """The phrases' vectors, and which of each window's phrases are predicates."""

    def score(self, phrases: Any, choices: Choices) -> NDArray[np.float32]:
        """The probability of each candidate of each choice."""


class Resolver:
    """A network, with the cases that it was taught. See `cards.Card` for `only_omitted`."""

    def __init__(self, network: Runtime, cases: Sequence[str], only_omitted: bool) -> None:
        self.network, self.cases, self.only_omitted = network, cases, only_omitted
        self._windower = network.windower()

    @classmethod
    def load(cls, folder: Path) -> "Resolver":
        """Load a model. Each runtime is slow to import, so only the one that it needs is."""
        card = read_card(folder)
        if card.exported:
            from nlp.resolver.exported import ExportedNetwork

            return cls(ExportedNetwork(folder, card), card.cases, card.only_omitted)
        from nlp.training.extra import require_extra

        require_extra()
        from nlp.resolver.network import Network

        return cls(Network.load(folder, card), card.cases, card.only_omitted)

    def predict(
        self, documents: Sequence[RawDocument], *, sentences: int | None = None
    ) -> list[list[Argument]]:
        """Each document's arguments, in its first `sentences` sentences or in all."""
        return [found for _, found in self.predict_each(documents, sentences=sentences)]

    def predict_each(
        self, documents: Iterable[RawDocument], *, sentences: int | None = None
    ) -> Iterator[tuple[RawDocument, list[Argument]]]:
        """Like `predict`, for any number of documents: only a few are in memory at a time."""
        for batch in in_batches(documents):
            yield from zip(batch, self.resolve(find_candidates(batch, sentences)), strict=True)

    def resolve(
        self, documents: Sequence[Candidates], *, guess: bool = False
    ) -> list[list[Argument]]:
        """Each analysed document's arguments, in their predicates' order. See `decode`."""
        asked = [self._asked(document) for document in documents] if self.only_omitted else None
        beliefs = self.beliefs(documents, asked)
        return [
            decode(document, beliefs[index], asked[index] if asked else None, guess=guess)
            for index, document in enumerate(documents)
        ]

    def suggest(self, questions: Sequence[Asked]) -> list[Suggestion | None]:
        """Each question's likeliest argument, or None for a case that the model was not taught.

        It is never “none” or “other”, which a model names mostly where it is at a loss.
        """
        suggestions: list[Suggestion | None] = [None] * len(questions)
        for index, shares in self.option_shares(questions):
            kinds = [option.kind for option in questions[index].options]
            named = [
                share * (kind not in _NO_ARGUMENT)
                for share, kind in zip(shares, kinds, strict=True)
            ]
            if any(named):
                suggestions[index] = Suggestion(named.index(max(named)), max(named))
        return suggestions

    def uncertainty(self, questions: Sequence[Asked]) -> list[float]:
        """How unsure it is of each question: one less its likeliest option's probability.

        It is 1 for a case that the model was not taught.
        """
        doubts = [1.0] * len(questions)
        for index, shares in self.option_shares(questions):
            doubts[index] = 1 - max(shares, default=0.0)
        return doubts

    def option_shares(self, questions: Sequence[Asked]) -> Iterator[tuple[int, list[float]]]:
        """The index of each question that it can answer, with its options' probabilities."""
        by_document = defaultdict(list)
        for index, question in enumerate(questions):
            if question.case in self.cases and question.text.strip():
                by_document[question.document].append((index, question))
        for batch in in_batches(by_document):
            documents = [found for found in find_candidates(batch) if found.mentions]
            slots = [
                {
                    index: (found.predicate_in(question.predicate, question.case), question.case)
                    for index, question in by_document[found.document.raw]
                }
                for found in documents
            ]
            beliefs = self.beliefs(documents, [set(own.values()) for own in slots])
            for found, own, believed in zip(documents, slots, beliefs, strict=True):
                for index, slot in own.items():
                    masses = [
                        _mass(believed[slot], found.meant_by(option))
                        for option in questions[index].options
                    ]
                    yield index, [mass / (sum(masses) or 1) for mass in masses]

    def beliefs(
        self, documents: Sequence[Candidates], asked: Sequence[Container[Slot]] | None
    ) -> list[dict[Slot, Belief]]:
        """Each document's beliefs about the slots that are asked, or else about its predicates."""
        found: list[dict[Slot, Belief]] = [{} for _ in documents]
        owners, windows = [], []
        for owner, document in enumerate(documents):
            for window in self._windower.windows(document.document):
                if not asked or len(self._slots_among(window, asked[owner])):
                    owners.append(owner)
                    windows.append(window)
        for batch in self.network.batches(windows):
            shown = [windows[index] for index in batch]
            phrases, is_predicate = self.network.read(shown)
            if asked:
                slots = [self._slots_among(windows[index], asked[owners[index]]) for index in batch]
            else:
                slots = list(map(self._slots_of_predicates, shown, is_predicate))
            choices = make_choices(shown, slots)
            scores = self.network.score(phrases, choices) if len(choices.rows) else ()
            for (row, phrase, relation), own in zip(choices.rows.tolist(), scores, strict=True):
                first = shown[row].phrases.start
                found[owners[batch[row]]][first + phrase, RELATIONS[relation]] = _belief(own, first)
        return found

    def _slots_among(self, window: Window, asked: Container[Slot]) -> Slots:
        slots = [
            (phrase - window.phrases.start, RELATIONS.index(case))
            for phrase in window.own
            for case in self.cases
            if (phrase, case) in asked
        ]
        return np.array(slots, np.intp).reshape(-1, 2)

    def _slots_of_predicates(self, window: Window, is_predicate: NDArray[np.bool_]) -> Slots:
        own = np.array(window.own) - window.phrases.start
        return case_slots(own[is_predicate[own]], self.cases)

    def _asked(self, document: Candidates) -> dict[Slot, Span]:
        return {
            (predicate.phrase, case): predicate.span
            for case in self.cases
            for predicate in find_predicates(document.document, [case])
        }


@cache
def builtin() -> Resolver:
    """The resolver that comes with Darega. Several threads may use it at once."""
    return Resolver.load(BUILTIN)


def _belief(probabilities: NDArray[np.float32], first: int) -> Belief:
    """A choice's candidates in their document's numbering; the window starts at phrase `first`."""
    return {
        candidate if candidate < FIRST_PHRASE else first + candidate: probability
        for candidate, probability in enumerate(probabilities.tolist())
        if probability > _NEGLIGIBLE or candidate < FIRST_PHRASE
    }


def _mass(belief: Belief, candidates: frozenset[int]) -> float:
    return sum(belief[candidate] for candidate in belief.keys() & candidates)
