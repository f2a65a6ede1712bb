"""Learn which noun phrases are likely answers, from experts' tags on analysed text."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from nlp.document import CASES, Document
from nlp.questions.build import draft_questions
from nlp.questions.features import Fact, Features, names_of
from nlp.questions.ranking import Weights
from nlp.tags import Coreference, arguments, phrases_by_offset, referent_of

RAREST_FEATURE = 8
PENALTY = 1.0
STEPS = 300


def train_ranking(experts: Sequence[Document], analysed: Sequence[Document]) -> Weights:
    """Fit the weights. `analysed` is the analyser's reading of each of the experts' documents."""
    pairs = list(zip(experts, analysed, strict=True))
    return {case: _fit([row for pair in pairs for row in _rows(*pair, case)]) for case in CASES}


def save_ranking(weights: Weights, path: Path) -> None:
    text = json.dumps(weights, ensure_ascii=False, indent=0, sort_keys=True)
    path.write_text(text + "\n", encoding="utf-8")


def _rows(expert: Document, document: Document, case: str) -> Iterator[tuple[list[str], bool]]:
    """The features of every noun that a question could offer, and whether it is an answer."""
    under, features, coreference = (
        phrases_by_offset(expert),
        Features(document),
        Coreference(expert),
    )
    for draft in draft_questions(document, [case]):
        phrase = document.phrases[draft.predicate.phrase]
        covered = (expert.phrases[index] for index in set(under[phrase.start : phrase.end]))
        tagged = [referent_of(tag) for other in covered for tag in arguments(other, case)]
        answers = coreference.mentions(tagged)
        pairs = features.of_pairs(draft.nouns, draft.predicate)
        has_whole = any(under[noun.end - 1] in answers for noun in draft.nouns)
        for noun, facts in zip(draft.nouns, pairs, strict=True):
            yield _names(*features.of_noun(noun), *facts), under[noun.end - 1] in answers
            for part in noun.parts:  # a last resort
                is_answer = not has_whole and under[part.end - 1] in answers
                yield _names(*features.of_part(part, noun), *facts), is_answer


def _names(*facts: Fact) -> list[str]:
    return [name for fact in facts for name in names_of(fact)]


def _fit(rows: Sequence[tuple[list[str], bool]]) -> dict[str, float]:
    """Logistic regression with an L2 penalty, by AdaGrad on all the rows at once."""
    if not rows:
        return {}
    counts = Counter(feature for features, _ in rows for feature in features)
    # The first, empty name stands for every feature that is too rare to weigh.
    names = sorted({""} | {feature for feature, count in counts.items() if count >= RAREST_FEATURE})
    numbers = {name: number for number, name in enumerate(names)}
    columns = np.zeros((len(rows), max(len(features) for features, _ in rows)), np.intp)
    for row, (features, _) in zip(columns, rows, strict=True):
        row[: len(features)] = [numbers.get(feature, 0) for feature in features]
    answers = np.array([answer for _, answer in rows])
    weights, squares = np.zeros(len(names)), np.full(len(names), 1e-8)
    for _ in range(STEPS):
        errors = 1 / (1 + np.exp(-weights[columns].sum(1))) - answers
        sums = np.bincount(columns.ravel(), errors.repeat(columns.shape[1]), len(names))
        gradient = sums + PENALTY * weights
        squares += gradient**2
        weights -= 0.5 * gradient / np.sqrt(squares)
        weights[0] = 0
    rounded = zip(names, weights.round(2).tolist(), strict=True)
    return {name: weight for name, weight in rounded if abs(weight) >= 0.05}
