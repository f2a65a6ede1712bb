"""Choose a document's arguments from a network's probabilities."""

from collections import defaultdict
from collections.abc import Mapping

from nlp.questions.records import Kind, Span
from nlp.resolver.candidates import FIRST_PHRASE, NULL, Candidates, Slot
from nlp.resolver.records import Argument

LEAST_PROBABILITY = 0.35  # at which an answer is given
_LEAST_GUESS = 0.05  # for a case whose likeliest candidate another has taken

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
    answers = [
        (probability, slot, candidate)
        for slot, belief in beliefs.items()
        for candidate, probability in _worth_giving(document, belief, bool(asked), guess)
    ]
    arguments: dict[Slot, Argument] = {}
    # One thing hardly ever fills two cases of a predicate, so the surer case takes it.
    taken: set[tuple[int, int]] = set()
    for probability, slot, candidate in sorted(answers, key=lambda answer: -answer[0]):
        phrase, case = slot
        if slot in arguments or (phrase, candidate) in taken:
            continue
        span = asked[slot] if asked else document.predicates[phrase]
        is_omitted = not _is_linked(document, phrase, candidate - FIRST_PHRASE)
        option, kind = document.option(candidate)
        arguments[slot] = Argument(case, span, option, kind, probability, is_omitted)
        if option.kind != Kind.UNSPECIFIED:
            taken.add((phrase, candidate))
    blanks = document.blanks([slot for slot in sorted(arguments) if arguments[slot].is_omitted])
    return [arguments[slot]._replace(blank=blanks.get(slot)) for slot in sorted(arguments)]


def _worth_giving(
    document: Candidates, belief: Belief, is_asked: bool, guess: bool
) -> list[tuple[int, float]]:
    """A slot's possible answers: its likeliest, and others in case that one is taken."""
    if not is_asked and belief[NULL] > 1 - LEAST_PROBABILITY:
        return []
    ranked = _ranked(document, belief)
    if is_asked:
        return ranked
    least = LEAST_PROBABILITY
    if guess and belief[NULL] < 0.5:
        least = min(least, ranked[0][1], max(belief[NULL], _LEAST_GUESS))
    return [(candidate, probability) for candidate, probability in ranked if probability >= least]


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


def _is_linked(document: Candidates, predicate: int, argument: int) -> bool:
    phrases = document.document.phrases
    return argument >= 0 and (
        phrases[argument].parent == predicate or phrases[predicate].parent == argument
    )
