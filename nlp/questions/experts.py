"""What an expert-tagged document says about a question.

Everything goes by offsets, so the question may come from another analysis of the same text.
"""

from typing import NamedTuple

from nlp.document import FUNCTION_WORDS, Document
from nlp.questions.records import UNSPECIFIED_TYPES, Kind, Option, Question
from nlp.tags import Coreference, Referent, arguments, referent_of

_KINDS = {"著者": Kind.AUTHOR, "読者": Kind.READER, "不特定": Kind.UNSPECIFIED, "なし": Kind.NONE}


class ExpertAnswer(NamedTuple):
    options: list[int]  # the right ones, coreferents included; none if it is not offered
    kind: Kind  # of the argument that was tagged first
    wording: str = ""
    unspecified_type: str = ""


def expert_answer(tagged: Document, question: Question) -> ExpertAnswer:
    targets = _arguments(tagged, question) or ["なし"]
    right = Coreference(tagged).mentions(targets)
    options = [
        index
        for index, option in enumerate(question.options)
        if any(_names(tagged, option, target) for target in right)
    ]
    first = targets[0]
    if isinstance(first, int):
        start = next((i for i in range(first, 0, -1) if tagged.phrases[i].starts_bunsetsu), 0)
        words = [word for phrase in tagged.phrases[start : first + 1] for word in phrase.morphemes]
        wording = "".join(word.surface for word in words if word.pos not in FUNCTION_WORDS)
        return ExpertAnswer(options, Kind.PHRASE, wording)
    unspecified_type = next((name for name in UNSPECIFIED_TYPES if name in first), "")
    return ExpertAnswer(options, _kind(first), first, unspecified_type)


def _arguments(tagged: Document, question: Question) -> list[Referent]:
    start, end = question.predicate
    own = tagged.phrases[question.phrase : question.phrase + 1]
    for phrase in (*own, *tagged.phrases):
        if phrase.start < end and start < phrase.end and (tags := arguments(phrase, question.case)):
            return list(map(referent_of, tags))
    return []


def _names(tagged: Document, option: Option, target: Referent) -> bool:
    if isinstance(target, str):
        return option.kind == _kind(target)
    if option.kind != Kind.PHRASE:
        return False
    # One option stands for every mention with its wording, so any that ends in the phrase will do.
    phrase, wording = tagged.phrases[target], tagged.text[option.start : option.end]
    ends = [word.end for word in phrase.morphemes if word.pos not in FUNCTION_WORDS]
    same_wording = bool(ends) and tagged.text.endswith(wording, 0, ends[-1])
    return same_wording or phrase.start < option.end <= phrase.end


def _kind(referent: str) -> Kind:
    return next((kind for name, kind in _KINDS.items() if referent.startswith(name)), Kind.OTHER)
