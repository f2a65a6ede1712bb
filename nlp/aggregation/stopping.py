"""An adaptive campaign's policy: how many votes to buy, from whom, and when to refit."""

from collections.abc import Hashable, Sequence
from math import ceil
from typing import NamedTuple

from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Skills
from nlp.aggregation.weighted import backers, lead, vote_weight, weigh


class Policy(NamedTuple):
    """The lead, in log odds, that settles a question. benchmarks/votes_policy.py chooses it."""

    # The bar falls from the first to the last as the votes left to overturn a lead run out.
    first_bar: float
    last_bar: float
    # Wrong votes gather on a few options, so agreement among many is less telling than it looks.
    bar_per_option: float
    # A few people often agree by chance on a doubtful question. Short of this lead, the winner
    # also needs three people, and two more than any rival.
    sure_lead: float


POLICY = Policy(first_bar=2.0, last_bar=0.0, bar_per_option=0.3, sure_lead=4.5)
FEWEST_BACKERS = 2  # one vote alone shows nothing about its worker
_MOST_OPTIONS = 12  # that raise the bar
# A model's mistakes gather less where people's do, so with one the options raise the bar less.
_ASSISTED_BAR_PER_OPTION = 0.1
_BEST_ACCURACY = 0.95  # places are offered as if such workers will come, and agree

_TRIAL_VOTES = 50
_WORTH_BUYING = 0.6  # of the crowd's accuracy above chance

_REFIT_GROWTH, _REFIT_VOTES = 0.25, 40


def votes_wanted(
    kinds: Sequence[str],
    ballots: Sequence[Ballot],
    skills: Skills,
    most: int,
    suggested: int | None = None,
    policy: Policy = POLICY,
) -> int:
    """How many more votes to offer now: the fewest that could settle the question; 0 if it is.

    `most` is the campaign's maximum. A suggestion that has earned a weight stands in for the third
    person. After a refit, a settled question may want votes again.
    """
    cast = len(ballots)
    if cast >= most or cast < FEWEST_BACKERS:
        return max(min(FEWEST_BACKERS, most) - cast, 0)
    _, scores, winners, group = weigh(kinds, ballots, skills, suggested)
    ahead = lead(scores, winners[0], group) if group else 0.0
    people = backers(winners[0], ballots) if group else 0
    is_assisted = suggested is not None and skills.suggestion_weight > 0
    per_option = _ASSISTED_BAR_PER_OPTION if is_assisted else policy.bar_per_option
    first_bar = policy.first_bar + per_option * min(len(kinds), _MOST_OPTIONS)
    fall = (first_bar - policy.last_bar) / most
    short = first_bar - fall * cast - ahead
    if short <= 0 and people >= FEWEST_BACKERS:
        is_sure = is_assisted or ahead >= policy.sure_lead
        return 0 if is_sure or _is_clear_majority(people, group, ballots) else 1
    if is_assisted:  # the next vote may bring in the suggestion's weight
        return 1
    wanted = ceil(short / (vote_weight(_BEST_ACCURACY, len(kinds)) + fall))
    return min(max(wanted, 1), most - cast)


def _is_clear_majority(people: int, group: list[int], ballots: Sequence[Ballot]) -> bool:
    rivals = [tick for _, ticks in ballots for tick in ticks if tick not in group]
    return people >= 3 and people >= max(map(rivals.count, rivals), default=0) + 2


def turned_away(worker: Hashable, skills: Skills) -> bool:
    """Whether a worker's next votes would tell too little for their price. Past votes stay."""
    skill, crowd = skills.workers.get(worker), skills.shared
    if not skill or skill["votes"] < _TRIAL_VOTES:
        return False
    edge = crowd["accuracy"] - crowd["chance"]
    return edge > 0 and skill["accuracy"] - crowd["chance"] < _WORTH_BUYING * edge


def refit_due(votes: int, skills: Skills) -> bool:
    """Whether to fit again: ever more rarely, so that all fits cost a few times the last."""
    fitted = skills.shared["votes"]
    return abs(votes - fitted) >= max(_REFIT_VOTES, _REFIT_GROWTH * fitted)
