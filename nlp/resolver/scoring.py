"""Precision, recall and F1 of a resolver's arguments."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nlp.document import CASES
from nlp.questions.records import Kind, Option
from nlp.resolver.cards import Scores
from nlp.resolver.experts import Annotation, unnumbered
from nlp.resolver.records import Argument
from nlp.resolver.releases import Label
from nlp.tags import Referent

LINKS = ("overt", "dep", "zero")
# As in cohesion-tools, unspecified things and situations count as no argument.
_PEOPLE = {Kind.AUTHOR: "著者", Kind.READER: "読者", Kind.UNSPECIFIED: "不特定:人"}


def score_arguments(documents: Iterable[tuple[Annotation, Sequence[Argument]]]) -> Scores:
    """Score by case and link, on the experts' predicates. Any mention of their answer is right."""
    proposed, expected, correct = Counter[str](), Counter[str](), Counter[str]()
    for annotation, arguments in documents:
        given = _by_predicate(annotation, arguments)
        for predicate in annotation.predicates:
            for case in CASES:
                tagged, answer = annotation.arguments(predicate, case), given.get((predicate, case))
                wanted = [r for r in tagged if isinstance(r, int) or _is_person(r)]
                if answer is not None:
                    name = f"{case}:{annotation.link(predicate, case, answer)}"
                    proposed[name] += 1
                    if answer in annotation.entities(tagged):
                        correct[name] += 1
                        wanted = [answer]
                if wanted:
                    expected[f"{case}:{annotation.link(predicate, case, wanted[0])}"] += 1
    names = [f"{case}:{link}" for case in CASES for link in LINKS]
    return {name: measures(correct[name], proposed[name], expected[name]) for name in names}


def score_labels(labels: Iterable[tuple[Label, Sequence[Argument]]]) -> Scores:
    """Score by case, on a release's questions, each with the arguments found in its document.

    An answer is right if it is an accepted option, or has the same words. Where the crowd chose
    該当なし, any answer is wrong.
    """
    proposed, expected, correct = Counter[str](), Counter[str](), Counter[str]()
    for label, arguments in labels:
        text, case, (start, end), options, *_ = label.question
        accepted = [options[index] for index in label.accepted if options[index].kind != Kind.NONE]
        overlaps = {
            argument: min(end, argument.predicate.end) - max(start, argument.predicate.start)
            for argument in arguments
            if argument.case == case and argument.option.kind != Kind.NONE
        }
        answer = max(overlaps, key=overlaps.__getitem__, default=None)
        expected[case] += bool(accepted)
        if answer and overlaps[answer] > 0:
            proposed[case] += 1
            correct[case] += any(_is_same(answer.option, option, text) for option in accepted)
    return {f"{c}:zero": measures(correct[c], proposed[c], expected[c]) for c in expected}


def measures(correct: int, proposed: int, expected: int) -> dict[str, float]:
    return {
        "precision": round(correct / (proposed or 1), 4),
        "recall": round(correct / (expected or 1), 4),
        "f1": round(2 * correct / (proposed + expected or 1), 4),
        "gold": expected,
    }


def _is_same(answer: Option, option: Option, text: str) -> bool:
    if answer.kind != Kind.PHRASE or option.kind != Kind.PHRASE:
        return answer.kind == option.kind
    has_same_words = text[answer.start : answer.end] == text[option.start : option.end]
    return has_same_words or option.start < answer.end <= option.end


def _is_person(referent: str) -> bool:
    return unnumbered(referent) in _PEOPLE.values()


def _by_predicate(
    annotation: Annotation, arguments: Sequence[Argument]
) -> dict[tuple[int | None, str], Referent]:
    """The first answer for each of the experts' predicates and cases."""
    return {
        (annotation.predicate_over(argument.predicate), argument.case): (
            _PEOPLE.get(argument.option.kind) or annotation.phrase_under[argument.option.end - 1]
        )
        for argument in reversed(arguments)
        if argument.unspecified_type in ("", "人")
        and argument.option.kind in (Kind.PHRASE, *_PEOPLE)
    }
