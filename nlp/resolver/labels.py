"""Carry experts' tags and the crowd's decisions over to the built-in analyser's phrases."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from nlp.document import CASES
from nlp.questions.records import Kind
from nlp.resolver.candidates import COREFERENCE, FIRST_PHRASE, NULL, OUTSIDE, Candidates, Slot
from nlp.resolver.experts import Annotation
from nlp.resolver.releases import Label
from nlp.tags import Referent

_WORTH_REHEARSING = 0.05  # a candidate's probability


class Target(NamedTuple):
    """A right answer. Its loss is -weight × log of its candidates' summed probability."""

    phrase: int
    relation: str
    candidates: frozenset[int]
    weight: float = 1.0


class Lesson(NamedTuple):
    """What is known about a document. All that is not here is unknown, and costs no loss."""

    candidates: Candidates
    targets: list[Target]
    predicates: frozenset[int] | None  # which phrases are predicates


def expert_lesson(candidates: Candidates, annotation: Annotation, coreference: bool) -> Lesson:
    """Teach every case of every predicate: where experts tagged nothing, the answer is NULL."""
    under = [annotation.phrase_under[mention.end - 1] for mention in candidates.mentions]
    ours: dict[Referent, list[int]] = defaultdict(list)
    referents: list[Referent] = [*OUTSIDE, *under]
    for candidate, referent in enumerate(referents):
        ours[referent].append(candidate)

    def among_ours(referents: Iterable[Referent]) -> frozenset[int]:
        return frozenset(candidate for referent in referents for candidate in ours[referent])

    targets, predicates = [], set()
    for phrase, span in enumerate(candidates.predicates):
        predicate = annotation.predicate_over(span)
        if predicate is not None:
            predicates.add(phrase)
        theirs = under[phrase] if predicate is None else predicate
        tagged = [annotation.arguments(theirs, case) for case in CASES]
        # Nouns such as 販売 have arguments too, and teach what their verbs take.
        if predicate is not None or any(tagged):
            for case, arguments in zip(CASES, tagged, strict=True):
                right = among_ours(annotation.entities(arguments) if arguments else [OUTSIDE[NULL]])
                targets.append(Target(phrase, case, right))
        if coreference and any(
            m.pos in ("名詞", "指示詞") for m in candidates.document.phrases[phrase].morphemes
        ):
            others = among_ours(annotation.entities([under[phrase]]) - {under[phrase]})
            earlier = frozenset(other for other in others if other < FIRST_PHRASE + phrase)
            targets.append(Target(phrase, COREFERENCE, earlier or frozenset([NULL])))
    return Lesson(candidates, targets, frozenset(predicates))


def crowd_lesson(candidates: Candidates, labels: Sequence[Label], soft_targets: bool) -> Lesson:
    """Teach only what was asked: the accepted options, or each option's share of the votes."""
    targets = []
    for label in labels:
        asked = label.question
        phrase = candidates.predicate_in(asked.predicate, asked.case)
        meant = [candidates.meant_by(option, label.unspecified_type) for option in asked.options]
        votes = {
            index: count
            for index, count in enumerate(label.votes)
            if count and asked.options[index].kind != Kind.OTHER
        }
        # A reviewer's decision overrules the votes.
        if soft_targets and votes and label.source != "reviewer":
            total = sum(votes.values())
            targets += [Target(phrase, asked.case, meant[i], n / total) for i, n in votes.items()]
        else:
            right = frozenset().union(*(meant[index] for index in label.accepted))
            targets.append(Target(phrase, asked.case, right))
    return Lesson(candidates, targets, None)


def with_own_answers(
    lesson: Lesson, beliefs: Mapping[Slot, Mapping[int, float]], asked_cases: Container[str]
) -> Lesson:
    """Add a trained model's own beliefs about all that the campaign does not ask.

    A release names only omitted arguments. A model that goes on from it alone would otherwise
    forget the written ones, and find an omitted subject everywhere.
    """
    phrases = lesson.candidates.document.phrases
    labelled = {(target.phrase, target.relation) for target in lesson.targets}
    own = [
        Target(phrase, case, frozenset([candidate]), probability)
        for (phrase, case), belief in beliefs.items()
        if (phrase, case) not in labelled
        and not (case in asked_cases and case in phrases[phrase].omitted)
        for candidate, probability in belief.items()
        if probability > _WORTH_REHEARSING
    ]
    predicates = frozenset(phrase for phrase, _ in labelled | beliefs.keys())
    return Lesson(lesson.candidates, lesson.targets + own, predicates)
