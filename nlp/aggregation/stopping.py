"""An adaptive campaign's policy: how many votes to buy, from whom, and when to refit."""

from collections.abc import Hashable, Sequence
from math import ceil

from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Skills
from nlp.aggregation.weighted import lead, vote_weight, weigh

# The lead, in log odds, that settles a question. It falls as the votes left to overturn it run out.
_FIRST_BAR, _LAST_BAR = 2.8, 1.5
# Wrong votes gather on a few options, so agreement among many is less telling than it looks.
_BAR_PER_OPTION, _MOST_OPTIONS = 0.3, 12
_FEWEST_VOTES = 2  # one vote alone shows nothing about its worker
_BEST_ACCURACY = 0.95  # places are offered as if such workers will come, and agree

_TRIAL_VOTES = 50
_WORTH_BUYING = 0.6  # of the crowd's accuracy above chance

_REFIT_GROWTH, _REFIT_VOTES = 0.25, 40


def votes_wanted(kinds: Sequence[str], ballots: Sequence[Ballot], skills: Skills, most: int) -> int:
    """How many more votes to offer now: the fewest that could settle the question; 0 if it is.

    `most` is the campaign's maximum. After a refit, a settled question may want votes again.
    """
    cast = len(ballots)
    if cast >= most:
        return 0
    _, scores, winners, group = weigh(kinds, ballots, skills)
    ahead = lead(scores, winners[0], group) if group else 0.0
    first_bar = _FIRST_BAR + _BAR_PER_OPTION * min(len(kinds), _MOST_OPTIONS)
    fall = (first_bar - _LAST_BAR) / most
    short = first_bar - fall * cast - ahead
    wanted = ceil(short / (vote_weight(_BEST_ACCURACY, len(kinds)) + fall))
    return min(max(wanted, _FEWEST_VOTES - cast, 0), most - cast)


def turned_away(worker: Hashable, skills: Skills) -> bool:
    """Whether a worker's next votes would tell too little for their price. Past votes stay."""
    skill, crowd = skills.workers.get(worker), skills.shared
    if not skill or skill["votes"] < _TRIAL_VOTES:
        return False
    edge = crowd["accuracy"] - crowd["chance"]
    return edge > 0 and skill["accuracy"] - crowd["chance"] < _WORTH_BUYING * edge


def refit_due(votes: int, skills: Skills) -> bool:
    """Fits come ever more rarely, so that all of them together cost a few times the last."""
    fitted = skills.shared["votes"]
    return abs(votes - fitted) >= max(_REFIT_VOTES, _REFIT_GROWTH * fitted)
