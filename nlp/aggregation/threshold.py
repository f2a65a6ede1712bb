"""The paper's rule: the option with most ticks is accepted when it has enough of them."""

from collections import Counter
from collections.abc import Sequence

from nlp.aggregation.records import Ballot, Decision


def decide_by_votes(ballots: Sequence[Ballot]) -> Decision:
    """An option's strength is the number of workers who ticked it together with the winner.

    Options that tie for first place win jointly, on the ballots that hold all of them; so a tie
    between options that nobody ticked together decides nothing.
    """
    ticks = Counter(tick for ballot in ballots for tick in ballot.ticks)
    most = max(ticks.values(), default=0)
    winners = {option for option, count in ticks.items() if count == most}
    together = Counter(
        tick for ballot in ballots if winners.issubset(ballot.ticks) for tick in ballot.ticks
    )
    return Decision(dict(together))
