"""What a fit has learned. Both parts are plain JSON, to store on the campaign's and workers' rows.

They name kinds rather than number them, so parts from different fits can be used together.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, TypedDict

from nlp.aggregation.records import Ballot

ASSUMED_ACCURACY = 0.7  # of a crowd about which nothing is known


class Voted(NamedTuple):
    """A question, as far as statistics go."""

    kinds: Sequence[str]  # of its options, in order
    ballots: Sequence[Ballot]


class WorkerSkill(TypedDict):
    votes: float
    accuracy: float  # against the crowd's own answers, not experts'
    # Log weights of a tick, by its kind: for the ticked option, and for the others by their kind.
    hit: dict[str, float]
    miss: dict[str, dict[str, float]]


class SharedSkill(TypedDict):
    votes: int  # how many the fit saw
    accuracy: float
    chance: float  # the accuracy of a blind guess
    prior: dict[str, float]  # log weight of an option before any vote, by its kind


class Skills(NamedTuple):
    shared: SharedSkill
    workers: Mapping[Hashable, WorkerSkill]  # only those of the ballots in hand are needed


NO_FIT = Skills(SharedSkill(votes=0, accuracy=ASSUMED_ACCURACY, chance=0.0, prior={}), {})
