"""Precision, recall and F1 of a resolver's arguments."""

from collections import Counter
from collections.abc import Iterable, Sequence

from nlp.document import CASES
from nlp.questions.records import Kind
from nlp.resolver.cards import Scores
from nlp.resolver.experts import Annotation, unnumbered
from nlp.resolver.records import Argument
from nlp.tags import Referent

LINKS = ("overt", "dep", "zero")
# As in cohesion-tools, unspecified things and situations count as no argument.
_PEOPLE = {Kind.AUTHOR: "著者", Kind.READER: "読者", Kind.UNSPECIFIED: "不特定:人"}


def score_arguments(documents: Iterable[tuple[Annotation, Sequence[Argument]]]) -> Scores:
    """By case and link, on the experts' predicates. Any mention of a tagged argument is right."""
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


def measures(correct: int, proposed: int, expected: int) -> dict[str, float]:
    return {
        "precision": round(correct / (proposed or 1), 4),
        "recall": round(correct / (expected or 1), 4),
        "f1": round(2 * correct / (proposed + expected or 1), 4),
        "gold": expected,
    }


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
    }
