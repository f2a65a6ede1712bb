"""Judge which noun phrases are likely answers, by a linear model for each case."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import repeat

from nlp.analysis.weights import RANKING, weights_file
from nlp.document import Document
from nlp.questions.features import Fact, Features, names_of
from nlp.questions.nouns import Noun
from nlp.questions.predicates import Predicate

Weights = Mapping[str, Mapping[str, float]]  # by case, then by feature

# How much the analyser's belief that the answer is in the text counts. It is not learnt, because
# the analyser is too sure about the documents that it trained on.
IN_TEXT_WEIGHT = 0.7
_MOST_FACTS = 100_000  # remembered for each case


class Scorer:
    """The log odds that each noun of one document answers a question about one case."""

    def __init__(self, document: Document, case: str) -> None:
        self._features, self._phrases, self._case = Features(document), document.phrases, case
        self._own_scores: dict[int, float] = {}  # of nouns and parts, by where they end

    def score(self, nouns: Sequence[Noun], predicate: Predicate) -> list[tuple[Noun, float]]:
        """Each noun, and after it each of its parts, with its score."""
        features, own, weights = self._features, self._own_scores, _fact_weights(self._case)
        in_text = self._phrases[predicate.phrase].estimate(self._case).in_text
        shift = IN_TEXT_WEIGHT * math.log(2 * max(in_text, 0.02))
        weigh, pairs, scored = weights.__getitem__, features.of_pairs(nouns, predicate), []
        for noun, (place, distance, asked) in zip(nouns, pairs, strict=True):
            if noun.end not in own:
                own[noun.end] = sum(map(weigh, features.of_noun(noun)))
                for part in noun.parts:
                    own[part.end] = sum(map(weigh, features.of_part(part, noun)))
            of_pair = shift + weigh(place) + weigh(distance) + weigh(asked)
            scored.append((noun, own[noun.end] + of_pair))
            if noun.parts and weights.knows_parts:
                scored += [(part, own[part.end] + of_pair) for part in noun.parts]
        return scored


class _FactWeights(dict[Fact, float]):
    """The sum of the weights of each fact's features, found when it is first asked for."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weight = weights.get
        self.knows_parts = "part" in weights  # a ranking from Darega 0.1.0 does not

    def __missing__(self, fact: Fact) -> float:
        if len(self) >= _MOST_FACTS:
            self.clear()
        total = self[fact] = sum(map(self._weight, names_of(fact), repeat(0.0)))
        return total


@cache
def _fact_weights(case: str) -> _FactWeights:
    return _FactWeights(_weights()[case])


@cache
def _weights() -> Weights:
    weights: Weights = json.loads(weights_file(RANKING).read_text(encoding="utf-8"))
    return weights
