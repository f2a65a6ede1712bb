"""What a fit has learned about a crowd and its workers.

Both parts are plain JSON, to store on the campaign's and the workers' rows. They name kinds
rather than number them, so parts from different fits can be used together.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple, NotRequired, TypedDict

from nlp.aggregation.records import Ballot

ASSUMED_ACCURACY = 0.7  # of a crowd about which nothing is known


class Voted(NamedTuple):
    """A question as the statistics see it: its options' kinds, in order, and people's votes."""

    kinds: Sequence[str]
    ballots: Sequence[Ballot]


class WorkerSkill(TypedDict):
    """One worker's fitted skill."""

    votes: float
    accuracy: float  # against the crowd's own answers, not experts'
    # Log weights of a tick, by its kind: for the ticked option, and for the others by their kind.
    hit: dict[str, float]
    miss: dict[str, dict[str, float]]


class SuggesterSkill(TypedDict):
    """How a set of suggestions did on the questions that people decided without it."""

    questions: int
    agreed: int
    weight: float  # log odds that a suggestion adds to its option; 0 if it is not counted


class SharedSkill(TypedDict):
    """What a fit has learned about the crowd as a whole."""

    votes: int  # how many the fit saw
    accuracy: float
    chance: float  # the accuracy of a blind guess
    prior: dict[str, float]  # log weight of an option before any vote, by its kind
    suggester: NotRequired[SuggesterSkill]  # under the assisted rule


class Skills(NamedTuple):
    """A fit's result."""

    shared: SharedSkill
    workers: Mapping[Hashable, WorkerSkill]  # only those of the ballots in hand are needed

    @property
    def suggestion_weight(self) -> float:
        return self.shared["suggester"]["weight"] if "suggester" in self.shared else 0.0


NO_FIT = Skills(SharedSkill(votes=0, accuracy=ASSUMED_ACCURACY, chance=0.0, prior={}), {})
