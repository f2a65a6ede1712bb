"""Choose a document's arguments from a network's probabilities."""

from collections import defaultdict
from collections.abc import Container, Mapping

from nlp.questions.records import Kind, Span
from nlp.resolver.candidates import FIRST_PHRASE, NULL, Candidates, Slot
from nlp.resolver.records import Argument

LEAST_PROBABILITY = 0.3  # at which an answer is given

Belief = dict[int, float]  # candidates' probabilities


def decode(
    document: Candidates,
    beliefs: Mapping[Slot, Belief],
    asked: Mapping[Slot, Span] | None = None,
    *,
    guess: bool = False,
) -> list[Argument]:
    """The answers that are likely enough, or else one for every slot that was `asked`.

    With `guess`, a case that probably has an argument gets the likeliest, however doubtful.
    """
    slots = [slot for slot in beliefs if asked or beliefs[slot][NULL] <= 1 - LEAST_PROBABILITY]
    ranked = {slot: _ranked(document, beliefs[slot]) for slot in slots}
    arguments = {}
    # One thing hardly ever fills two cases of a predicate, so the surer case takes it.
    taken: dict[int, set[int | str]] = defaultdict(set)
    for slot in sorted(slots, key=lambda slot: -ranked[slot][0][1]):
        phrase, case = slot
        candidate, probability = _first_free(document, ranked[slot], taken[phrase])
        if asked or probability >= LEAST_PROBABILITY or (guess and beliefs[slot][NULL] < 0.5):
            span = asked[slot] if asked else document.predicates[phrase]
            is_omitted = not _is_linked(document, phrase, candidate - FIRST_PHRASE)
            option, kind = document.option(candidate)
            arguments[slot] = Argument(case, span, option, kind, probability, is_omitted)
            if option.kind != Kind.UNSPECIFIED:
                taken[phrase].add(document.wording(candidate))
    blanks = document.blanks([slot for slot in sorted(arguments) if arguments[slot].is_omitted])
    return [arguments[slot]._replace(blank=blanks.get(slot)) for slot in sorted(arguments)]


def _ranked(document: Candidates, belief: Belief) -> list[tuple[int, float]]:
    """The candidates but NULL, likeliest first. Mentions of one wording pool their probability."""
    mentions = defaultdict(list)
    for candidate in belief:
        if candidate != NULL:
            mentions[document.wording(candidate)].append(candidate)
    pooled = [
        (max(alike, key=belief.__getitem__), sum(map(belief.__getitem__, alike)))
        for alike in mentions.values()
    ]
    return sorted(pooled, key=lambda choice: -choice[1])


def _first_free(
    document: Candidates, ranked: list[tuple[int, float]], taken: Container[int | str]
) -> tuple[int, float]:
    """There always is one, since a belief holds 不特定 and that is never taken."""
    return next(choice for choice in ranked if document.wording(choice[0]) not in taken)


def _is_linked(document: Candidates, predicate: int, argument: int) -> bool:
    phrases = document.document.phrases
    return argument >= 0 and (
        phrases[argument].parent == predicate or phrases[predicate].parent == argument
    )
