"""What the experts' tags say about a document."""

import re
from collections import defaultdict

from nlp.analysis.examples import arguments, phrases_by_offset
from nlp.document import Document, Tag
from nlp.formats.knp_omission import _VERBAL
from nlp.questions.records import Span

Referent = int | str  # one of the experts' phrases, or 著者, 不特定:人1 and the like

_ANYONE = re.compile(r"不特定:\D+")  # without a number, two of these are not the same one
_PARTICLES = {"ガ": "が", "ヲ": "を", "ニ": "に"}


class Annotation:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.phrase_under = phrases_by_offset(document)
        self.predicates = {
            index
            for index, phrase in enumerate(document.phrases)
            if any(m.pos in _VERBAL or m.subpos in _VERBAL for m in phrase.morphemes)
        }
        self._links: dict[Referent, list[Referent]] = defaultdict(list)
        for index, phrase in enumerate(document.phrases):
            for tag in phrase.tags:
                if tag.relation.startswith("="):
                    self._links[index].append(_referent(tag))
                    if not _ANYONE.fullmatch(tag.referent):
                        self._links[_referent(tag)].append(index)

    def arguments(self, predicate: int, case: str) -> list[Referent]:
        """Those that a reader can know on reaching the end of the predicate's sentence."""
        phrases = self.document.phrases
        return [
            _referent(tag)
            for tag in arguments(phrases[predicate], case)
            if tag.referent != "なし"
            and tag.phrase != predicate
            and (tag.phrase is None or phrases[tag.phrase].sentence <= phrases[predicate].sentence)
        ]

    def entities(self, referents: list[Referent]) -> set[Referent]:
        """The referents and all their other mentions, with 不特定 unnumbered."""
        found, waiting = set(referents), list(referents)
        while waiting:
            new = set(self._links.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return {unnumbered(referent) for referent in found}

    def predicate_over(self, span: Span) -> int | None:
        under = [index for index in self.phrase_under[slice(*span)] if index in self.predicates]
        return max(under, key=under.count, default=None)

    def link(self, predicate: int, case: str, argument: Referent) -> str:
        """ "overt" with the case's own particle, "dep" by any other dependency, or else "zero"."""
        phrases = self.document.phrases
        if isinstance(argument, str):
            return "zero"
        if phrases[argument].parent != predicate:
            return "dep" if phrases[predicate].parent == argument else "zero"
        last = phrases[argument].morphemes[-1]
        return "overt" if (last.surface, last.subpos) == (_PARTICLES[case], "格助詞") else "dep"


def unnumbered(referent: Referent) -> Referent:
    return referent.rstrip("0123456789") if isinstance(referent, str) else referent


def _referent(tag: Tag) -> Referent:
    return tag.referent if tag.phrase is None else tag.phrase
