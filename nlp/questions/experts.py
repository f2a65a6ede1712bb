"""What an expert-tagged document says about a question.

Everything goes by offsets, so the question may come from another analysis of the same text.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from nlp.document import Document, Phrase
from nlp.questions.records import UNSPECIFIED_TYPES, Kind, Option, Question

Target = int | str  # a phrase, or a referent outside the text

_COREFERENCE = re.compile("=[構役]?≒?")
_KINDS = {"著者": Kind.AUTHOR, "読者": Kind.READER, "不特定": Kind.UNSPECIFIED, "なし": Kind.NONE}
_FUNCTION_WORDS = {"助詞", "助動詞", "判定詞", "特殊"}


class ExpertAnswer(NamedTuple):
    options: list[int]  # the right ones, coreferents included; none if it is not offered
    kind: Kind  # of the argument that was tagged first
    wording: str = ""
    unspecified_type: str = ""


def expert_answer(tagged: Document, question: Question) -> ExpertAnswer:
    targets = _arguments(tagged, question) or ["なし"]
    right = _with_coreferents(tagged.phrases, targets)
    options = [
        index
        for index, option in enumerate(question.options)
        if any(_names(tagged, option, target) for target in right)
    ]
    first = targets[0]
    if isinstance(first, int):
        words = tagged.phrases[first].morphemes
        wording = "".join(word.surface for word in words if word.pos not in _FUNCTION_WORDS)
        return ExpertAnswer(options, Kind.PHRASE, wording)
    unspecified_type = next((name for name in UNSPECIFIED_TYPES if name in first), "")
    return ExpertAnswer(options, _kind(first), first, unspecified_type)


def _arguments(tagged: Document, question: Question) -> list[Target]:
    relations = {question.case, f"{question.case}≒", f"判{question.case}"}
    start, end = question.predicate
    own = tagged.phrases[question.phrase : question.phrase + 1]
    for phrase in (*own, *tagged.phrases):
        if phrase.start < end and start < phrase.end:
            tags = [tag for tag in phrase.tags if tag.relation in relations]
            if tags:
                return [tag.referent if tag.phrase is None else tag.phrase for tag in tags]
    return []


def _with_coreferents(phrases: Iterable[Phrase], targets: list[Target]) -> set[Target]:
    neighbours: dict[Target, set[Target]] = {}
    for index, phrase in enumerate(phrases):
        for tag in phrase.tags:
            if _COREFERENCE.fullmatch(tag.relation):
                other = tag.referent if tag.phrase is None else tag.phrase
                neighbours.setdefault(index, set()).add(other)
                # Two mentions of 不特定:人 are one person only when it has a number.
                if not re.fullmatch(r"不特定\D*", str(other)):
                    neighbours.setdefault(other, set()).add(index)
    found, waiting = set(targets), list(targets)
    while waiting:
        new = neighbours.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found


def _names(tagged: Document, option: Option, target: Target) -> bool:
    if isinstance(target, str):
        return option.kind == _kind(target)
    if option.kind != Kind.PHRASE:
        return False
    # One option stands for every mention with its wording, so any that ends in the phrase will do.
    phrase, wording = tagged.phrases[target], tagged.text[option.start : option.end]
    ends = [word.end for word in phrase.morphemes if word.pos not in _FUNCTION_WORDS]
    same_wording = bool(ends) and tagged.text.endswith(wording, 0, ends[-1])
    return same_wording or phrase.start < option.end <= phrase.end


def _kind(referent: str) -> Kind:
    return next((kind for name, kind in _KINDS.items() if referent.startswith(name)), Kind.OTHER)
