"""Judge which noun phrases are likely answers, by a linear model for each case."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import repeat

from nlp.analysis.weights import RANKING, weights_file
from nlp.document import Phrase
from nlp.questions.nouns import Noun
from nlp.questions.predicates import is_state

Weights = Mapping[str, Mapping[str, float]]  # by case, then by feature


class Scorer:
    """The log odds that each noun of one document answers a question about one case."""

    def __init__(self, phrases: Sequence[Phrase], case: str) -> None:
        self._phrases, self._weights = phrases, _weights()[case]
        self._own_scores: dict[int, float] = {}

    def score(self, nouns: Sequence[Noun], predicate: int) -> list[float]:
        phrases, weight, own = self._phrases, self._weights.get, self._own_scores
        for noun in nouns:
            if noun.start not in own:
                own[noun.start] = sum(map(weight, describe_noun(phrases, noun), repeat(0.0)))
        places = zip(nouns, describe_places(phrases, nouns, predicate), strict=True)
        return [own[noun.start] + weight(a, 0.0) + weight(b, 0.0) for noun, (a, b) in places]


@cache
def _weights() -> Weights:
    weights: Weights = json.loads(weights_file(RANKING).read_text(encoding="utf-8"))
    return weights


def describe_noun(phrases: Sequence[Phrase], noun: Noun) -> list[str]:
    """The features that hold whichever predicate is asked about."""
    phrase, head = phrases[noun.phrase], noun.head
    if noun.is_event:
        return ["event", f"event {head.pos}", "", "", ""]
    parent = None if phrase.parent is None else phrases[phrase.parent]
    role = "root" if parent is None else parent.morphemes[0].pos + str(parent.parent is None)
    return [
        f"word {head.lemma}",
        f"last {head.surface[-1]}",
        f"class {head.subpos} {noun.start < head.start}",
        f"role {noun.marker} {role}",
        f"link {phrase.link} {phrase.sentence == 0} {noun.marker}",
    ]


def describe_places(
    phrases: Sequence[Phrase], nouns: Sequence[Noun], predicate: int
) -> Iterator[tuple[str, str]]:
    """For each noun, the features of where it stands in relation to the predicate."""
    sentence, above, index = phrases[predicate].sentence, list[int](), predicate
    while len(above) < 10 and (index := phrases[index].parent or 0) > predicate:
        above.append(index)
    asked = phrases[predicate]
    kind = "state" if is_state(asked) else "action"
    for noun in nouns:
        if noun.sentence < sentence:
            place = "previous" if noun.sentence == sentence - 1 else "earlier"
        elif noun.phrase > predicate:
            place = "above" if noun.phrase in above else "after"
        elif (parent := phrases[noun.phrase].parent) == predicate:
            place = "child"
        else:
            place = "outside" if parent in above else "before"
        if noun.is_event:
            yield f"event {place} {kind} {bool(above)}", f"event of {asked.morphemes[0].lemma}"
        else:
            yield f"{kind} {place} {noun.head.subpos}", f"{place} {noun.marker}"
