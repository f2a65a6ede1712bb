"""Searching a campaign's questions, in the same way on every page, command and endpoint."""

import re
import unicodedata
from collections import defaultdict
from typing import Any, NamedTuple, TypeVar

from django.db.models import Count, F, Min, Q, QuerySet, Value
from django.db.models.functions import Greatest, Substr
from django.db.models.lookups import Regex

from annotation.models import Question
from annotation.selectors.questions import BELONGS, EXCLUDED, question_name

Row = TypeVar("Row", bound=Question)

LONGEST_WORDS = 200
_QUESTION_NAME = re.compile(r"[qQ]([0-9]{1,18})")


class Search(NamedTuple):
    """The criteria of a search. A question must meet all that are given."""

    words: str = ""  # in the text that it shows; or its id, or its document's
    at_predicate: bool = False  # the words count only where they overlap its predicate
    predicate: str = ""  # its whole predicate, as the prompt quotes it
    min_doubt: float = 0
    in_sample: bool = False
    excluded: bool = False

    @property
    def criteria(self) -> dict[str, Any]:
        """Those that narrow the search, by name."""
        narrowing = self if self.words else self._replace(at_predicate=False)
        return {name: value for name, value in narrowing._asdict().items() if value}


class Found(NamedTuple):
    """One question in the results of a search, as the command and the API list it."""

    question: str
    document: str
    case: str
    predicate: str
    doubt: float
    excluded: bool
    asked: bool
    text: str

    @classmethod
    def of(cls, question: Question) -> "Found":
        return cls(
            question=question_name(question.id),
            document=question.document.name,
            case=question.case,
            predicate=question.wording,
            doubt=round(question.doubt, 3),
            excluded=question.excluded or question.document.excluded,
            asked=question.asked,
            text=question.excerpt,
        )


def found_by(search: Search, questions: QuerySet[Row]) -> QuerySet[Row]:
    if search.words:
        questions = _with_words(questions, search.words, search.at_predicate)
    if search.predicate:
        questions = questions.filter(wording=search.predicate)
    if search.min_doubt:
        questions = questions.filter(doubt__gte=search.min_doubt)
    if search.in_sample:
        questions = questions.filter(BELONGS)
    if search.excluded:
        questions = questions.filter(EXCLUDED)
    return questions


def listed(questions: QuerySet[Row], *, by_doubt: bool = False) -> QuerySet[Row]:
    """The questions in order, each with its document, but without that document's long columns."""
    ordered = questions.order_by("-doubt", "id") if by_doubt else questions.order_by("id")
    return ordered.select_related("document").defer("document__text", "document__knp")


def by_predicate(questions: QuerySet[Question]) -> QuerySet[Any]:
    """A row for each `wording`, commonest first, with its `size` and its `excluded_size`."""
    groups = questions.order_by().values("wording")
    counted = groups.annotate(
        size=Count("id"), excluded_size=Count("id", filter=EXCLUDED), first=Min("id")
    )
    return counted.order_by("-size", "first")


def _with_words(questions: QuerySet[Row], words: str, at_predicate: bool) -> QuerySet[Row]:
    usual = _in_usual_width(words)
    pattern = "".join(_any_spelling(character) for character in usual)
    if at_predicate:
        # A match overlaps the predicate if it fits in the predicate and this much on each side.
        margin = len(usual) - 1
        first = Greatest(F("start") - margin, F("excerpt_start"))
        window = Substr("excerpt", first - F("excerpt_start") + 1, F("end") + margin - first)
        return questions.filter(Regex(window, Value(pattern)))
    wanted = Q(excerpt__regex=pattern) | Q(document__name__in=[words, usual])
    if name := _QUESTION_NAME.fullmatch(usual):
        wanted |= Q(id=int(name[1]))
    return questions.filter(wanted)


def _spellings() -> dict[str, list[str]]:
    """For each character, how else it is written: in the other width, or with a separate ゛."""
    forms = ["\u3000", *map(chr, range(0xFF01, 0xFFEF))]
    kana = map(chr, [*range(0x3041, 0x30FB), *range(0xFF66, 0xFF9E)])
    forms += [letter + mark for letter in kana for mark in "ﾞﾟ\u3099\u309a"]
    spellings = defaultdict(list)
    for form in forms:
        usual = unicodedata.normalize("NFKC", form)
        if usual != form and len(usual) == 1:
            spellings[usual].append(form)
    return dict(spellings)


_SPELLINGS = _spellings()
_USUAL = {form: usual for usual, forms in _SPELLINGS.items() for form in forms}


def _in_usual_width(words: str) -> str:
    """Unlike NFKC, this leaves ① and … as they are, so that they can still be found."""
    letters = re.findall(r"(?s).[ﾞﾟ\u3099\u309a]?", words)
    return "".join(_USUAL.get(letter, letter) for letter in letters)


def _any_spelling(character: str) -> str:
    """A pattern for the character in any width and case. Databases differ over ignoring case."""
    cases = sorted({character, character.lower(), character.upper()})
    forms = [form for case in cases for form in (case, *_SPELLINGS.get(case, ()))]
    return f"(?:{'|'.join(map(re.escape, forms))})"
