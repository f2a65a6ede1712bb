"""What can be an argument: a phrase of the built-in analyser, or something outside the text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from nlp.analysis.builtin import analyse
from nlp.document import CASES, Document, Phrase, RawDocument
from nlp.questions.nouns import find_nouns
from nlp.questions.records import UNSPECIFIED_TYPES, Kind, Option, Span

COREFERENCE = "="
RELATIONS = (*CASES, COREFERENCE)

# Candidates are numbered: these first, then the document's phrases.
OUTSIDE = ("", "著者", "読者", *(f"不特定:{kind}" for kind in UNSPECIFIED_TYPES))
NULL = 0
FIRST_PHRASE = len(OUTSIDE)

_KINDS = (Kind.NONE, Kind.AUTHOR, Kind.READER, *[Kind.UNSPECIFIED] * len(UNSPECIFIED_TYPES))


class Candidates:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.predicates = [_without_particles(phrase) for phrase in document.phrases]
        self.mentions = list(self.predicates)
        for noun in find_nouns(document):
            self.mentions[noun.phrase] = Span(noun.start, noun.end)
        self._starts = [phrase.start for phrase in document.phrases]

    def option(self, candidate: int) -> tuple[Option, str]:
        """A candidate as an option, with its type if it is unspecified."""
        if candidate < FIRST_PHRASE:
            return Option(_KINDS[candidate]), OUTSIDE[candidate].partition(":")[2]
        phrase = candidate - FIRST_PHRASE
        return Option(Kind.PHRASE, *self.mentions[phrase], phrase), ""

    def meant_by(self, option: Option, unspecified_type: str = "") -> frozenset[int]:
        """A question offers each wording once, so an option stands for all of its mentions."""
        if option.kind == Kind.PHRASE:
            return self.worded_like(self._phrase_at(option.end - 1))
        return frozenset(
            candidate
            for candidate, kind in enumerate(_KINDS)
            if kind == option.kind
            and (kind != Kind.UNSPECIFIED or OUTSIDE[candidate].endswith(unspecified_type))
        )

    def worded_like(self, phrase: int) -> frozenset[int]:
        return self._by_wording[self._wording(phrase)]

    def predicate_in(self, span: Span, case: str) -> int:
        """The phrase that carries the tags of a whole predicate, such as 登録することができる."""
        phrases = self.document.phrases
        return max(
            range(self._phrase_at(span.start), self._phrase_at(span.end - 1) + 1),
            key=lambda index: (
                case in phrases[index].omitted,
                any(morpheme.conjugation_form != "*" for morpheme in phrases[index].morphemes),
            ),
        )

    def _phrase_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def _wording(self, phrase: int) -> str:
        return self.document.text[slice(*self.mentions[phrase])]

    @cached_property
    def _by_wording(self) -> dict[str, frozenset[int]]:
        groups = defaultdict(list)
        for phrase in range(len(self.mentions)):
            groups[self._wording(phrase)].append(FIRST_PHRASE + phrase)
        return {wording: frozenset(group) for wording, group in groups.items()}


def find_candidates(texts: Sequence[str], sentences: int | None = None) -> list[Candidates]:
    raw = [RawDocument("", text) for text in texts]
    return [Candidates(document) for document in analyse(raw, sentences=sentences, cases=CASES)]


def _without_particles(phrase: Phrase) -> Span:
    words = [m for m in phrase.morphemes if m.pos not in ("特殊", "助詞")] or phrase.morphemes
    return Span(words[0].start, words[-1].end)
