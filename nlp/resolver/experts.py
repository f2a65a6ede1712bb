"""What the experts' tags say about a document."""

from nlp.document import Document
from nlp.questions.records import Span
from nlp.questions.wording import PARTICLES
from nlp.tags import Coreference, Referent, arguments, phrases_by_offset, referent_of


class Annotation:
    """A tagged document, with its predicates and coreference worked out."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.phrase_under = phrases_by_offset(document)
        self.predicates = {i for i, phrase in enumerate(document.phrases) if phrase.is_verbal}
        self._coreference = Coreference(document)

    def arguments(self, predicate: int, case: str) -> list[Referent]:
        """A predicate's arguments that a reader can know by the end of its sentence."""
        phrases = self.document.phrases
        return [
            referent_of(tag)
            for tag in arguments(phrases[predicate], case)
            if tag.referent != "なし"
            and tag.phrase != predicate
            and (tag.phrase is None or phrases[tag.phrase].sentence <= phrases[predicate].sentence)
        ]

    def entities(self, referents: list[Referent]) -> set[Referent]:
        """The referents and all their other mentions, with 不特定 unnumbered."""
        return set(map(unnumbered, self._coreference.mentions(referents)))

    def predicate_over(self, span: Span) -> int | None:
        """The predicate that overlaps a span most."""
        under = [index for index in self.phrase_under[slice(*span)] if index in self.predicates]
        return max(under, key=under.count, default=None)

    def link(self, predicate: int, case: str, argument: Referent) -> str:
        """How an argument is joined: overt by the case's particle, dep otherwise, or zero."""
        phrases = self.document.phrases
        if isinstance(argument, str):
            return "zero"
        if phrases[argument].parent != predicate:
            return "dep" if phrases[predicate].parent == argument else "zero"
        last = phrases[argument].morphemes[-1]
        return "overt" if (last.surface, last.subpos) == (PARTICLES[case], "格助詞") else "dep"


def unnumbered(referent: Referent) -> Referent:
    return referent.rstrip("0123456789") if isinstance(referent, str) else referent
