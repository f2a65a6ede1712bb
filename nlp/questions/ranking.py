"""Judge which noun phrases are likely answers, by a linear model for each case."""

import json
import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import repeat
from operator import attrgetter

from nlp.analysis.weights import RANKING, weights_file
from nlp.document import Document, Phrase
from nlp.questions.nouns import Noun
from nlp.questions.predicates import Predicate, is_state

Weights = Mapping[str, Mapping[str, float]]  # by case, then by feature

# How much the analyser's belief that the answer is in the text counts. It is not learnt, because
# the analyser is too sure about the documents that it trained on.
IN_TEXT_WEIGHT = 0.7
_DISTANCES = (1, 2, 3, 4, 6, 9, 13, 20, 30)  # in nouns
_FARTHEST_ANCESTOR = 10


class Features:
    """Names for what bears on whether a noun of one document answers a question."""

    def __init__(self, document: Document) -> None:
        self._document, self._phrases = document, document.phrases
        self._style = "turn" if document.turns else "prose"

    def of_noun(self, noun: Noun) -> list[str]:
        """Those that hold whichever predicate is asked about."""
        phrase, head = self._phrases[noun.phrase], noun.head
        if noun.is_event:
            ending = _ending(phrase)
            return ["event", f"event {head.pos}", f"event ends {ending} {phrase.parent is None}"]
        parent = None if phrase.parent is None else self._phrases[phrase.parent]
        role = "root" if parent is None else parent.morphemes[0].pos + str(parent.parent is None)
        return [
            f"word {head.lemma}",
            f"last {head.surface[-1]}",
            f"class {head.subpos} {noun.start < head.start}",
            f"role {noun.marker} {role}",
            f"link {phrase.link} {phrase.sentence == 0} {noun.marker}",
            f"mentions {min(self._mentions[head.lemma], 3)} {self._style}",
            f"length {min(len(noun.wording), 8)} {noun.wording[0].isdigit()}",
        ]

    def of_pairs(self, nouns: Sequence[Noun], predicate: Predicate) -> Iterator[tuple[str, ...]]:
        """For each noun, those of how it stands to the predicate."""
        phrases, index, style = self._phrases, predicate.phrase, self._style
        asked, above = phrases[index], self._ancestors(index)
        kind, ending = "state" if is_state(asked) else "action", _ending(asked)
        lemma = next((m for m in asked.morphemes if m.pos != "接頭辞"), asked.morphemes[0]).lemma
        earlier = bisect_left(nouns, index, key=attrgetter("phrase"))
        if_earlier, if_later = f"ending {ending} earlier", f"ending {ending} later"
        of_predicate = f"predicate {lemma}"
        for number, noun in enumerate(nouns):
            if noun.sentence < asked.sentence:
                place = "previous" if noun.sentence == asked.sentence - 1 else "earlier"
            elif noun.phrase > index:
                place = "above" if noun.phrase in above else "after"
            elif (parent := phrases[noun.phrase].parent) == index:
                place = "child"
            else:
                place = "outside" if parent in above else "before"
            if noun.is_event:
                apart = min(asked.sentence - noun.sentence, 4)
                yield (
                    f"event {place} {kind} {bool(above)}",
                    f"event of {lemma}",
                    f"event of {lemma} {place}",
                    f"event {apart} back {style}",
                    f"event for {ending}",
                )
                continue
            yield (
                f"{kind} {place} {noun.head.subpos}",
                f"{place} {noun.marker}",
                _distance(earlier - number, style),
                if_earlier if number < earlier else if_later,
                of_predicate,
            )

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter([morpheme.lemma for p in self._phrases for morpheme in p.morphemes])

    def _ancestors(self, index: int) -> list[int]:
        above: list[int] = []
        parent = self._phrases[index].parent
        while parent is not None and parent > index and len(above) < _FARTHEST_ANCESTOR:
            above.append(parent)
            parent = self._phrases[parent].parent
        return above


class Scorer:
    """The log odds that each noun of one document answers a question about one case."""

    def __init__(self, document: Document, case: str) -> None:
        self._features, self._weights = Features(document), _weights()[case]
        self._phrases, self._case = document.phrases, case
        self._own_scores: dict[int, float] = {}

    def score(self, nouns: Sequence[Noun], predicate: Predicate) -> list[float]:
        weight, own, zeros = self._weights.get, self._own_scores, repeat(0.0)
        for noun in nouns:
            if noun.start not in own:
                own[noun.start] = sum(map(weight, self._features.of_noun(noun), zeros))
        pairs = zip(nouns, self._features.of_pairs(nouns, predicate), strict=True)
        in_text = self._phrases[predicate.phrase].estimate(self._case).in_text
        shift = IN_TEXT_WEIGHT * math.log(2 * max(in_text, 0.02))
        return [sum(map(weight, pair, zeros), own[noun.start] + shift) for noun, pair in pairs]


@cache
def _weights() -> Weights:
    weights: Weights = json.loads(weights_file(RANKING).read_text(encoding="utf-8"))
    return weights


@cache
def _distance(nouns_back: int, style: str) -> str:
    side = "earlier" if nouns_back > 0 else "later"
    return f"distance {side} {bisect_right(_DISTANCES, abs(nouns_back))} {style}"


def _ending(phrase: Phrase) -> str:
    """A predicate's last auxiliary and its form, which tell requests and wishes from statements."""
    for morpheme in reversed(phrase.morphemes):
        if morpheme.conjugation_form != "*":
            is_content = morpheme.pos in ("動詞", "形容詞")
            return (morpheme.pos if is_content else morpheme.lemma) + morpheme.conjugation_form
    return ""
