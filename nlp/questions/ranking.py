"""Keep the noun phrases that are likely answers, by a linear model for each case."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from nlp.document import Phrase
from nlp.questions.nouns import Noun
from nlp.questions.predicates import is_state

WEIGHTS = Path(__file__).with_name("ranking.json")

Weights = Mapping[str, Mapping[str, float]]  # by case, then by feature


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def describe_noun(phrases: Sequence[Phrase], noun: Noun) -> list[str]:
    """The features that hold whichever predicate is asked about."""
    phrase, head = phrases[noun.phrase], noun.head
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
    kind = "state" if is_state(phrases[predicate]) else "action"
    for noun in nouns:
        phrase = phrases[noun.phrase]
        if phrase.sentence < sentence:
            place = "previous" if phrase.sentence == sentence - 1 else "earlier"
        elif noun.phrase > predicate:
            place = "above" if noun.phrase in above else "after"
        elif phrase.parent == predicate:
            place = "child"
        else:
            place = "outside" if phrase.parent in above else "before"
        yield f"{kind} {place} {noun.head.subpos}", f"{place} {noun.marker}"
