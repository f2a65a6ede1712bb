"""Score a resolver, or another system's arguments, on experts' documents or a crowd's labels."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nlp.document import Document
from nlp.resolver.cards import Scores
from nlp.resolver.experts import Annotation
from nlp.resolver.releases import Label
from nlp.resolver.scoring import measures, score_arguments
from nlp.resolver.trained import Resolver


class HeldOut(NamedTuple):
    """A dev or test split: the experts' documents if there are any, or else the crowd's labels."""

    documents: list[Document]
    labels: list[Label]


def score_resolver(resolver: Resolver, held_out: HeldOut) -> Scores:
    """Its scores from raw text. On labels, it chooses among each question's options."""
    if documents := held_out.documents:
        found = resolver.predict([document.raw for document in documents])
        return score_arguments(zip(map(Annotation, documents), found, strict=True))
    labels = [label for label in held_out.labels if label.question.case in resolver.cases]
    suggestions = resolver.suggest([label.question for label in labels])
    return _score_choices(labels, [found.option if found else None for found in suggestions])


def _score_choices(labels: Sequence[Label], chosen: Sequence[int | None]) -> Scores:
    proposed, correct = Counter[str](), Counter[str]()
    for label, option in zip(labels, chosen, strict=True):
        proposed[label.question.case] += option is not None
        correct[label.question.case] += option in label.accepted
    asked = Counter(label.question.case for label in labels)
    return {f"{case}:zero": measures(correct[case], proposed[case], asked[case]) for case in asked}
