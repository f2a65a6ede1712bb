"""What can be an argument: a phrase of the built-in analyser, or something outside the text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from nlp.analysis.builtin import analyse
from nlp.document import CASES, Document, Phrase, RawDocument
from nlp.questions.blanks import place_blank
from nlp.questions.nouns import find_nouns
from nlp.questions.predicates import find_predicates
from nlp.questions.records import UNSPECIFIED_TYPES, Kind, Option, Span

COREFERENCE = "="
RELATIONS = (*CASES, COREFERENCE)

# Candidates are numbered: these first, then the document's phrases.
OUTSIDE = ("", "著者", "読者", *(f"不特定:{kind}" for kind in UNSPECIFIED_TYPES))
NULL = 0
FIRST_PHRASE = len(OUTSIDE)

_CHARACTERS_AT_ONCE = 30_000

Slot = tuple[int, str]  # a phrase and a case

_KINDS = (Kind.NONE, Kind.AUTHOR, Kind.READER, *[Kind.UNSPECIFIED] * len(UNSPECIFIED_TYPES))


class Candidates:
    """An analysed document, with the spans by which its phrases are named."""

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
        """The candidates that an option stands for: a question offers each wording only once."""
        if option.kind == Kind.PHRASE:
            return self._by_wording[self.wording(FIRST_PHRASE + self._phrase_at(option.end - 1))]
        return frozenset(
            candidate
            for candidate, kind in enumerate(_KINDS)
            if kind == option.kind
            and (kind != Kind.UNSPECIFIED or OUTSIDE[candidate].endswith(unspecified_type))
        )

    def wording(self, candidate: int) -> int | str:
        """What mentions of one thing share: a phrase's words, or else the candidate's number."""
        if candidate < FIRST_PHRASE:
            return candidate
        start, end = self.mentions[candidate - FIRST_PHRASE]
        return self.document.text[start:end]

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

    def blanks(self, omitted: Sequence[Slot]) -> dict[Slot, int]:
        """Where each omitted argument would be written, as a question would place its blank."""
        cases: dict[int, tuple[str, ...]] = defaultdict(tuple)
        for phrase, case in omitted:
            cases[phrase] += (case,)
        phrases = tuple(
            phrase._replace(omitted=cases[index]) if phrase.omitted or index in cases else phrase
            for index, phrase in enumerate(self.document.phrases)
        )
        return {
            (predicate.phrase, case): place_blank(phrases, predicate, case)
            for predicate in find_predicates(self.document._replace(phrases=phrases), CASES)
            for case in cases[predicate.phrase]
        }

    def _phrase_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    @cached_property
    def _by_wording(self) -> dict[int | str, frozenset[int]]:
        groups = defaultdict(list)
        for candidate in range(FIRST_PHRASE, FIRST_PHRASE + len(self.mentions)):
            groups[self.wording(candidate)].append(candidate)
        return {wording: frozenset(group) for wording, group in groups.items()}


def find_candidates(
    documents: Sequence[RawDocument], sentences: int | None = None
) -> list[Candidates]:
    """Analyse each document's first `sentences` sentences, or all."""
    return [Candidates(found) for found in analyse(documents, sentences=sentences, cases=CASES)]


def in_batches(documents: Iterable[RawDocument]) -> Iterator[list[RawDocument]]:
    """Lists of documents that are large enough to analyse quickly, and small enough to hold."""
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        if (size := size + len(document.text)) >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _without_particles(phrase: Phrase) -> Span:
    words = [m for m in phrase.morphemes if m.pos not in ("特殊", "助詞")] or phrase.morphemes
    return Span(words[0].start, words[-1].end)
