"""Describe what bears on whether a noun phrase answers a question.

A fact is a function that names a few features, followed by its arguments. Facts recur, so that the
ranking need name and weigh each only once.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from nlp.document import Document, Phrase
from nlp.questions.nouns import EVENT, Noun
from nlp.questions.predicates import Predicate, is_state

Fact = tuple[Any, ...]
Names = tuple[str, ...]

_DISTANCES = (1, 2, 3, 4, 6, 9, 13, 20, 30)  # in nouns
_FARTHEST_ANCESTOR = 10


def names_of(fact: Fact) -> Names:
    """The features that a fact stands for."""
    names: Names = fact[0](*fact[1:])
    return names


class Features:
    """The facts about the nouns of one document."""

    def __init__(self, document: Document) -> None:
        self._phrases = document.phrases
        self._style = "turn" if document.turns else "prose"
        self._mentions = Counter([m.lemma for p in document.phrases for m in p.morphemes])

    def of_noun(self, noun: Noun) -> tuple[Fact, ...]:
        """Those that hold whichever predicate is asked about."""
        start, _, wording, sentence, index, head, marker, sort, _ = noun
        phrase = self._phrases[index]
        if sort is EVENT:
            return ((_event, head.pos, _ending(phrase), phrase.parent is None),)
        parent = None if phrase.parent is None else self._phrases[phrase.parent]
        above = parent and (parent.morphemes[0].pos, parent.parent is None)
        mentions, is_compound = min(self._mentions[head.lemma], 3), start < head.start
        length, is_number = min(len(wording), 8), wording[0].isdigit()
        return (
            (_word, head.lemma, head.surface[-1]),
            (_shape, head.pos, head.subpos, sort, is_compound, length, is_number),
            (_role, marker, above, phrase.link, sentence == 0, mentions, self._style),
        )

    def of_part(self, part: Noun, whole: Noun) -> tuple[Fact, ...]:
        """A part stands to a predicate as its compound does, so these say what sets it apart."""
        head, following = part.head, self._phrases[part.phrase + 1].morphemes[0]
        mentions, depth = min(self._mentions[head.lemma], 3), min(whole.phrase - part.phrase, 3)
        return (
            (_word, head.lemma, head.surface[-1]),
            (_part, head.subpos, following.subpos, mentions, min(len(part.wording), 5)),
            (
                _rest,
                following.lemma,
                whole.head.surface[-1],
                whole.head.subpos,
                depth,
                whole.marker,
            ),
        )

    def of_pairs(
        self, nouns: Sequence[Noun], predicate: Predicate
    ) -> Iterator[tuple[Fact, Fact, Fact]]:
        """For each noun, how it stands to the predicate, and what the predicate makes of that."""
        phrases, index, style = self._phrases, predicate.phrase, self._style
        asked, above = phrases[index], self._ancestors(index)
        kind, ending = "state" if is_state(asked) else "action", _ending(asked)
        word = next((m for m in asked.morphemes if m.pos != "接頭辞"), asked.morphemes[0])
        if_earlier = (_predicate, word.lemma, ending, "earlier")
        if_later = (_predicate, word.lemma, ending, "later")
        back = bisect_left(nouns, index, key=attrgetter("phrase"))
        for _, _, _, sentence, phrase, head, marker, sort, _ in nouns:
            if sentence < asked.sentence:
                place = "previous" if sentence == asked.sentence - 1 else "earlier"
            elif phrase > index:
                place = "above" if phrase in above else "after"
            elif (parent := phrases[phrase].parent) == index:
                place = "child"
            else:
                place = "outside" if parent in above else "before"
            if sort is EVENT:
                apart = min(asked.sentence - sentence, 4)
                yield (
                    (_event_place, place, kind, bool(above), apart, style),
                    (_event_of, word.lemma, place),
                    (_event_for, word.pos, word.subpos, ending, style),
                )
            else:
                side = if_earlier if back > 0 else if_later
                yield (_place, place, kind, head.subpos, marker), (_distance, back, style), side
            back -= 1

    def _ancestors(self, index: int) -> list[int]:
        above: list[int] = []
        parent = self._phrases[index].parent
        while parent is not None and parent > index and len(above) < _FARTHEST_ANCESTOR:
            above.append(parent)
            parent = self._phrases[parent].parent
        return above


def _word(lemma: str, last_letter: str) -> Names:
    return f"word {lemma}", f"last {last_letter}"


def _shape(
    pos: str, subpos: str, sort: str, is_compound: bool, length: int, is_number: bool
) -> Names:
    return f"class {subpos} {is_compound}", f"length {length} {is_number}", f"{sort} {pos}"


def _role(
    marker: str,
    above: tuple[str, bool] | None,
    link: str,
    is_first: bool,
    mentions: int,
    style: str,
) -> Names:
    role = f"{above[0]}{above[1]}" if above else "root"
    return (
        f"role {marker} {role}",
        f"link {link} {is_first} {marker}",
        f"mentions {mentions} {style}",
    )


def _part(subpos: str, following: str, mentions: int, length: int) -> Names:
    return (
        "part",
        f"part {subpos} before {following}",
        f"part mentions {mentions}",
        f"part length {length}",
    )


def _rest(following: str, last_letter: str, subpos: str, depth: int, marker: str) -> Names:
    return (
        f"part before {following}",
        f"part of {last_letter}",
        f"part of class {subpos} {depth}",
        f"part role {marker}",
    )


def _event(pos: str, ending: str, is_last: bool) -> Names:
    return "event", f"event {pos}", f"event ends {ending} {is_last}"


def _place(place: str, kind: str, subpos: str, marker: str) -> Names:
    return f"{kind} {place} {subpos}", f"{place} {marker}"


def _distance(nouns_back: int, style: str) -> Names:
    side = "earlier" if nouns_back > 0 else "later"
    return (f"distance {side} {bisect_right(_DISTANCES, abs(nouns_back))} {style}",)


def _predicate(lemma: str, ending: str, side: str) -> Names:
    return f"predicate {lemma}", f"ending {ending} {side}"


def _event_place(place: str, kind: str, is_inner: bool, apart: int, style: str) -> Names:
    return f"event {place} {kind} {is_inner}", f"event {apart} back {style}"


def _event_of(lemma: str, place: str) -> Names:
    return f"event of {lemma}", f"event of {lemma} {place}"


def _event_for(pos: str, subpos: str, ending: str, style: str) -> Names:
    return f"event for {ending}", f"event for class {pos} {subpos} {style}"


def _ending(phrase: Phrase) -> str:
    """A predicate's last auxiliary and its form, which tell requests and wishes from statements."""
    for morpheme in reversed(phrase.morphemes):
        if morpheme.conjugation_form != "*":
            is_content = morpheme.pos in ("動詞", "形容詞")
            return (morpheme.pos if is_content else morpheme.lemma) + morpheme.conjugation_form
    return ""
