"""An analysed document, whichever analyser or file it came from.

Offsets count code points in `Document.text`, end exclusive. The records are named tuples because
an import makes millions of them.
"""

from typing import NamedTuple

CASES = ("ガ", "ヲ", "ニ")
FUNCTION_WORDS = {"助詞", "助動詞", "判定詞", "特殊"}  # by their part of speech
_VERBAL = {"動詞", "形容詞", "判定詞", "動詞性接尾辞", "形容詞性述語接尾辞", "形容詞性名詞接尾辞"}


class Turn(NamedTuple):
    """What one speaker says before another speaks: the words alone, without `NAME：`."""

    speaker: str
    start: int
    end: int


class RawDocument(NamedTuple):
    """Text exactly as the user gave it. A dialogue's is its turns as `NAME：words`, a line each."""

    id: str
    text: str
    turns: tuple[Turn, ...] = ()  # in order; none unless it is a dialogue
    title_end: int = 0  # text[:title_end] is its title


class Morpheme(NamedTuple):
    """A word with its JUMAN tags; "*" stands for a tag that does not apply."""

    start: int
    end: int
    surface: str  # as the analyser saw it, which may be a normal form of text[start:end]
    pos: str
    subpos: str
    conjugation_type: str
    conjugation_form: str
    lemma: str
    reading: str


class Tag(NamedTuple):
    """A `<rel>` tag. It points at a phrase of the document, or at `referent` outside the text."""

    relation: str  # ガ, ヲ, =, …
    phrase: int | None
    referent: str = ""  # 著者, 読者, 不特定:人, …
    mode: str = ""  # AND, OR or ？ on a further argument of the same relation


class Estimate(NamedTuple):
    """The built-in analyser's probabilities for a case that it takes to be omitted."""

    case: str
    doubt: float = 0.0  # that it is not omitted after all
    in_text: float = 0.5  # that the argument is a phrase of the text, if it is omitted


class Phrase(NamedTuple):
    """A base phrase (基本句). Phrases are numbered through the whole document."""

    sentence: int
    morphemes: tuple[Morpheme, ...]
    parent: int | None
    link: str  # D depends, P coordinates, A apposes, I coordinates in part
    starts_bunsetsu: bool
    omitted: tuple[str, ...] = ()  # the cases that this predicate leaves unsaid
    tags: tuple[Tag, ...] = ()
    estimates: tuple[Estimate, ...] = ()  # of its omitted cases; KNP gives none

    @property
    def start(self) -> int:
        return self.morphemes[0].start

    @property
    def end(self) -> int:
        return self.morphemes[-1].end

    @property
    def is_verbal(self) -> bool:
        return any(m.pos in _VERBAL or m.subpos in _VERBAL for m in self.morphemes)

    def estimate(self, case: str) -> Estimate:
        for estimate in self.estimates:
            if estimate.case == case:
                return estimate
        return Estimate(case)


class Document(NamedTuple):
    """A text with its phrases. Speakers' names, readings and markup are in no phrase."""

    id: str
    text: str
    phrases: tuple[Phrase, ...]
    knp: str = ""  # the document's own lines, when it was read from KNP
    turns: tuple[Turn, ...] = ()
    title_end: int = 0

    @property
    def raw(self) -> RawDocument:
        return RawDocument(self.id, self.text, self.turns, self.title_end)
