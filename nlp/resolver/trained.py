"""Use a trained resolver: find arguments, and say how unsure it is of questions."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from nlp.document import RawDocument
from nlp.problems import InputError, Problem
from nlp.questions.predicates import find_predicates
from nlp.questions.records import Span
from nlp.resolver.candidates import FIRST_PHRASE, NULL, RELATIONS, Candidates, find_candidates
from nlp.resolver.cards import NOT_A_MODEL, read_card
from nlp.resolver.network import Network, Row, batches
from nlp.resolver.records import Argument, Asked
from nlp.resolver.windows import Windower
from nlp.training.encoders import Encoder
from nlp.training.hardware import fast_numbers

# The least probability at which an answer is given.
LEAST_PROBABILITY = {"ガ": 0.3, "ヲ": 0.3, "ニ": 0.3}
_SCORER = "scorer.safetensors"
_NEGLIGIBLE = 1e-4
_TEXTS_AT_ONCE = 256

Slot = tuple[int, str]  # a phrase and a case
Belief = dict[int, float]  # candidates' probabilities


class Resolver:
    def __init__(self, network: Network, cases: Sequence[str], only_omitted: bool) -> None:
        self.network, self.cases, self.only_omitted = network, cases, only_omitted
        self._windower = Windower(network.encoder.tokenizer, network.encoder.longest)

    @classmethod
    def load(cls, folder: Path) -> "Resolver":
        card, network = read_card(folder), Network(Encoder(folder))
        try:
            network.scorer.load_state_dict(load_file(folder / _SCORER))
        except (OSError, RuntimeError, SafetensorError) as error:
            raise InputError(Problem(NOT_A_MODEL, file=str(folder))) from error
        return cls(network.eval(), card.cases, card.only_omitted)

    def save_weights(self, folder: Path) -> None:
        self.network.encoder.save(folder)
        save_file(self.network.scorer.state_dict(), folder / _SCORER)

    def predict(
        self, documents: Sequence[RawDocument], *, sentences: int | None = None
    ) -> list[list[Argument]]:
        """Each document's arguments, in its first `sentences` sentences or in all."""
        return self.resolve(find_candidates([document.text for document in documents], sentences))

    def resolve(self, documents: Sequence[Candidates]) -> list[list[Argument]]:
        asked = [self._asked(document) for document in documents] if self.only_omitted else None
        found = []
        for index, beliefs in enumerate(self.beliefs(documents, asked)):
            document, arguments = documents[index], []
            for (phrase, case), belief in sorted(beliefs.items()):
                span = asked[index][phrase, case] if asked else document.predicates[phrase]
                candidate, probability = _likeliest(document, belief)
                if asked or probability >= LEAST_PROBABILITY[case]:
                    is_omitted = not _is_linked(document, phrase, candidate - FIRST_PHRASE)
                    option, kind = document.option(candidate)
                    arguments.append(Argument(case, span, option, kind, probability, is_omitted))
            found.append(arguments)
        return found

    def uncertainty(self, questions: Sequence[Asked]) -> list[float]:
        """From 0 to 1: one less the likeliest option's share of all the options' probability.

        It is 1 for a case that the model was not taught.
        """
        doubts = [1.0] * len(questions)
        for index, shares in self.option_shares(questions):
            doubts[index] = 1 - max(shares, default=0.0)
        return doubts

    def option_shares(self, questions: Sequence[Asked]) -> Iterator[tuple[int, list[float]]]:
        """The index of each question that it can answer, with its options' probabilities."""
        by_text = defaultdict(list)
        for index, question in enumerate(questions):
            if question.case in self.cases and question.text.strip():
                by_text[question.text].append((index, question))
        texts = list(by_text)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            documents = find_candidates(texts[start : start + _TEXTS_AT_ONCE])
            documents = [found for found in documents if found.mentions]
            slots = [
                {
                    index: (found.predicate_in(question.predicate, question.case), question.case)
                    for index, question in by_text[found.document.text]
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

    @torch.no_grad()
    def beliefs(
        self, documents: Sequence[Candidates], asked: Sequence[Container[Slot]] | None
    ) -> list[dict[Slot, Belief]]:
        """About the slots that are asked, or else about those of the predicates that it finds."""
        owned = [
            (i, w) for i, d in enumerate(documents) for w in self._windower.windows(d.document)
        ]
        if asked:
            owned = [
                (owner, window)
                for owner, window in owned
                if any((p, case) in asked[owner] for p in window.own for case in self.cases)
            ]
        found: list[dict[Slot, Belief]] = [{} for _ in documents]
        with fast_numbers():
            for batch in batches([window for _, window in owned]):
                owners, windows = [owned[i][0] for i in batch], [owned[i][1] for i in batch]
                phrases = self.network.read(windows)
                is_predicate = (self.network.scorer.is_predicate(phrases)[..., 0] > 0).tolist()
                rows = [
                    Row(index, phrase - window.phrases.start, RELATIONS.index(case))
                    for index, window in enumerate(windows)
                    for phrase in window.own
                    for case in self.cases
                    if (
                        (phrase, case) in asked[owners[index]]
                        if asked
                        else is_predicate[index][phrase - window.phrases.start]
                    )
                ]
                scores = self.network.scorer(phrases, windows, rows).exp().tolist() if rows else []
                for row, probabilities in zip(rows, scores, strict=True):
                    first = windows[row.window].phrases.start
                    found[owners[row.window]][first + row.phrase, RELATIONS[row.relation]] = {
                        candidate + first * (candidate >= FIRST_PHRASE): probability
                        for candidate, probability in enumerate(probabilities)
                        if probability > _NEGLIGIBLE or candidate < FIRST_PHRASE
                    }
        return found

    def _asked(self, document: Candidates) -> dict[Slot, Span]:
        return {
            (predicate.phrase, case): predicate.span
            for case in self.cases
            for predicate in find_predicates(document.document, [case])
        }


def _likeliest(document: Candidates, belief: Belief) -> tuple[int, float]:
    """Mentions of one wording pool their probability, and the likeliest of them stands for all."""

    def pooled(candidate: int) -> float:
        if candidate < FIRST_PHRASE:
            return belief[candidate]
        return _mass(belief, document.worded_like(candidate - FIRST_PHRASE))

    best = max(belief.keys() - {NULL}, key=lambda candidate: (pooled(candidate), belief[candidate]))
    return best, pooled(best)


def _mass(belief: Belief, candidates: frozenset[int]) -> float:
    return sum(probability for candidate, probability in belief.items() if candidate in candidates)


def _is_linked(document: Candidates, predicate: int, argument: int) -> bool:
    phrases = document.document.phrases
    return argument >= 0 and (
        phrases[argument].parent == predicate or phrases[predicate].parent == argument
    )
