"""The assisted rule: a model's suggestion as a further voter, with a measured weight.

A random share of the questions is held out: people decide those alone, and the suggestions'
weight comes from how often they name the same answer there. Workers' skill is fitted on people's
votes only, so a suggestion is never evidence against a worker.
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log, sqrt

from nlp.aggregation.records import Ballot, Decision, Outcome
from nlp.aggregation.skills import Skills, SuggesterSkill, Voted
from nlp.aggregation.stopping import FEWEST_BACKERS, votes_wanted
from nlp.aggregation.weighted import backers, vote_weight, weigh

HELD_OUT_SHARE = 0.08
_EARLY_QUESTIONS = 20  # the share starts at one, and has halved after so many

# Suggestions count once they beat shuffled ones by so many standard deviations, and tell at least
# this share of what an average worker's vote does.
_LEAST_DEVIATIONS, _LEAST_WORTH = 1.65, 0.15
# Their measured log odds are multiplied by this. The crowd that measures them errs too, and
# workers' own weights, which take their votes for independent, are overstated.
_SCALE = 4
# Confidence averages over the voters. With a suggestion as half of one, a label against it is less
# sure, and the default level still accepts about what five votes of ten do with simulated workers.
_IN_THE_AVERAGE = 0.5


def is_held_out(position: int, seed: int = 0) -> bool:
    """Draw whether the question asked in this position is decided without its suggestion.

    Early questions are drawn more often. That costs nothing, since suggestions have no weight
    until they have been measured, and it lets a small campaign measure them too.
    """
    share = max(HELD_OUT_SHARE, _EARLY_QUESTIONS / (_EARLY_QUESTIONS + position))
    return random.Random(f"{seed}/held out/{position}").random() < share


def with_suggester(skills: Skills, held_out: Iterable[tuple[Voted, int]]) -> Skills:
    """Add the suggestions' skill to a fit, from held-out questions and their suggested options.

    Agreement is set against that of shuffled suggestions, so that always naming the commonest
    answer earns nothing. With b the probability that a shuffled suggestion of the same kind
    agrees, the log odds are Mantel and Haenszel's: log(Σ_agreed (1 − b) / Σ_differed b).
    """
    trials: list[tuple[str, int, bool]] = []  # the suggested kind, its options, and the outcome
    offered, won = Counter[str](), Counter[str]()
    for (kinds, ballots), suggested in held_out:
        _, _, winners, group = weigh(kinds, ballots, skills)
        if group and backers(winners[0], ballots) >= FEWEST_BACKERS:
            trials.append((kinds[suggested], kinds.count(kinds[suggested]), suggested in group))
            offered.update(set(kinds))
            won.update(kinds[option] for option in group)
    outcomes = [(agreed, min(won[kind] / offered[kind] / n, 1)) for kind, n, agreed in trials]
    skill = SuggesterSkill(
        questions=len(trials),
        agreed=sum(agreed for agreed, _ in outcomes),
        weight=round(_weight(outcomes, skills), 3),
    )
    return skills._replace(shared=skills.shared | {"suggester": skill})


def decide_assisted(
    kinds: Sequence[str],
    ballots: Sequence[Ballot],
    skills: Skills,
    most: int,
    suggested: int | None,
) -> Outcome:
    """Decide a question with its suggestion, which is None if it has none or is held out.

    Only options that two people ticked are accepted. `most` is the campaign's maximum of votes.
    """
    is_counted = suggested is not None and skills.suggestion_weight > 0
    # A suggestion must not make a winner of one person's tick.
    may_win = suggested is not None and backers(suggested, ballots) >= FEWEST_BACKERS
    weighing = weigh(kinds, ballots, skills, suggested if may_win else None)
    voters = len(ballots) + (_IN_THE_AVERAGE if is_counted else 0)
    strengths = {
        option: strength
        for option, strength in weighing.decision(voters).strengths.items()
        if min(backers(option, ballots), backers(weighing.winners[0], ballots)) >= FEWEST_BACKERS
    }
    helped = is_counted and (
        suggested in strengths or votes_wanted(kinds, ballots, skills, most) > 0
    )
    return Outcome(Decision(strengths), weighing.winners, helped and bool(strengths))


def _weight(outcomes: list[tuple[bool, float]], skills: Skills) -> float:
    """A suggestion's log odds, or 0 unless the suggestions are clearly worth hearing."""
    surplus = sum(agreed - blind for agreed, blind in outcomes)
    deviation = sqrt(sum(blind * (1 - blind) for _, blind in outcomes))
    if surplus <= _LEAST_DEVIATIONS * deviation or not skills.shared["chance"]:
        return 0.0
    # One more of each outcome keeps a short run of luck from weighing much.
    for_it = 1 + sum(1 - blind for agreed, blind in outcomes if agreed)
    against = 1 + sum(blind for agreed, blind in outcomes if not agreed)
    log_odds = log(for_it / against)
    average_vote = vote_weight(skills.shared["accuracy"], round(1 / skills.shared["chance"]))
    return _SCALE * log_odds if log_odds >= _LEAST_WORTH * average_vote else 0.0
