"""What a question's counted votes amount to under the campaign's rule. It writes nothing."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotation.models import Campaign, Question
from nlp.aggregation import weighted
from nlp.aggregation.assisted import decide_assisted
from nlp.aggregation.records import Ballot, Decision, Outcome
from nlp.aggregation.skills import NO_FIT, Skills
from nlp.aggregation.stopping import votes_wanted
from nlp.aggregation.threshold import decide_by_votes
from nlp.questions.experts import ExpertAnswer
from nlp.questions.records import FIXED_OPTIONS, UNSPECIFIED_TYPES, Kind

UNANIMOUS_VOTERS = 3  # make a finished question a check


class Cast(NamedTuple):
    """A counted or spare vote, as far as a tally needs it."""

    id: int
    ballot: Ballot
    unspecified_type: str
    address: str  # blank where addresses are not limited, and for a vote that is exempt


class Facts(NamedTuple):
    """What is known of a question besides its votes."""

    kinds: Sequence[Kind]
    held: int = 0
    expert: list[Any] | None = None
    review_ticks: list[int] | None = None
    review_is_check: bool | None = None
    suggested: int | None = None  # the option that votes too, under the assisted rule


class Derived(NamedTuple):
    """The columns of Question that follow from its votes."""

    quota: int
    counted: int
    tally: list[int]
    strengths: list[tuple[int, float]]
    support: float
    winner: str
    unspecified_type: str
    assisted: bool
    check_answer: list[int] | None
    expert_kind: str
    mistaken_for: str


def first_quota(campaign: Campaign) -> int:
    """The places that a question has before its first vote."""
    return wanted(campaign, Facts([option.kind for option in FIXED_OPTIONS]), [], NO_FIT)


def wanted(campaign: Campaign, facts: Facts, counted: list[Cast], skills: Skills) -> int:
    """How many more votes the question should get."""
    room = campaign.quota - len(counted)
    if facts.review_ticks is not None:
        return 0
    if not campaign.stops_early:
        return room
    ballots = [cast.ballot for cast in counted]
    suggested = facts.suggested if campaign.rule == Campaign.Rule.ASSISTED else None
    more = votes_wanted(facts.kinds, ballots, skills, campaign.quota, suggested)
    if more or room <= 0:
        return more
    decision = _weigh(campaign, facts, ballots, skills).decision
    return 1 if _rests_on_one_address(decision, counted) else 0


def derive(campaign: Campaign, facts: Facts, counted: list[Cast], skills: Skills) -> Derived:
    """Work out a question's tally, its decision at every level, and the places that it needs."""
    kinds = facts.kinds
    decision, helped = _decide(campaign, facts, counted, skills)
    ticks = Counter(tick for cast in counted for tick in cast.ballot.ticks)
    types = Counter(cast.unspecified_type for cast in counted if cast.unspecified_type)
    labels = [
        (option, decision.strengths[option])
        for option in decision.accepted(0)
        if kinds[option] not in (Kind.NONE, Kind.OTHER)
    ]
    more = max(wanted(campaign, facts, counted, skills), facts.held)
    expert_kind = mistaken_for = ""
    if facts.expert and labels:
        expert, (strongest, _) = ExpertAnswer(*facts.expert), labels[0]
        expert_kind = expert.kind
        mistaken_for = "" if strongest in expert.options else kinds[strongest].value
    return Derived(
        quota=len(counted) + more,
        counted=len(counted),
        tally=[ticks[option] for option in range(len(kinds))],
        strengths=labels,
        support=decision.support,
        winner=_winner(kinds, decision).value,
        unspecified_type=max(UNSPECIFIED_TYPES, key=types.__getitem__) if types else "",
        assisted=helped,
        check_answer=answer_as_check(campaign, facts, [] if more or helped else counted),
        expert_kind=expert_kind,
        mistaken_for=mistaken_for,
    )


def answer_as_check(
    campaign: Campaign, facts: Facts, final_votes: Sequence[Cast] = ()
) -> list[int] | None:
    """The right options, if the question can serve as a check.

    They are a reviewer's, or else an expert's, or else those of unanimous voters, and they must
    all be phrases. A simulation stands for a campaign on raw text, so it does without the experts.
    """
    if facts.review_ticks is not None:
        answer = facts.review_ticks if facts.review_is_check else []
    elif facts.expert and not campaign.simulation:
        answer = ExpertAnswer(*facts.expert).options
    else:
        answer = _unanimous_answer(final_votes)
    if answer and all(facts.kinds[option] == Kind.PHRASE for option in answer):
        return answer
    return None


def _decide(
    campaign: Campaign, facts: Facts, counted: list[Cast], skills: Skills
) -> tuple[Decision, bool]:
    """The rule's decision, and whether a suggestion helped to make it.

    Ticks from one address make a label only where one vote would.
    """
    ballots = [cast.ballot for cast in counted]
    if campaign.rule == Campaign.Rule.THRESHOLD:
        strengths = decide_by_votes(ballots).strengths
        lone = [option for option in strengths if _is_lone(option, counted)]
        return Decision(strengths | dict.fromkeys(lone, 1)), False
    decision, _, helped = _weigh(campaign, facts, ballots, skills)
    if campaign.quota == 1:
        return decision, helped
    # A single vote is unopposed, and so would pass at most levels.
    if len(ballots) == 1 or _rests_on_one_address(decision, counted):
        return Decision({}), False
    kept = {o: strength for o, strength in decision.strengths.items() if not _is_lone(o, counted)}
    return Decision(kept), helped


def _weigh(campaign: Campaign, facts: Facts, ballots: list[Ballot], skills: Skills) -> Outcome:
    if campaign.rule == Campaign.Rule.ASSISTED:
        return decide_assisted(facts.kinds, ballots, skills, campaign.quota, facts.suggested)
    return weighted.outcome_of(facts.kinds, ballots, skills)


def _rests_on_one_address(decision: Decision, counted: Sequence[Cast]) -> bool:
    return any(_is_lone(option, counted) for option in decision.accepted(decision.support))


def _is_lone(option: int, counted: Sequence[Cast]) -> bool:
    """Whether all the ticks for an option come from one address."""
    addresses = {cast.address for cast in counted if option in cast.ballot.ticks}
    return len(addresses) == 1 and "" not in addresses


def _unanimous_answer(votes: Sequence[Cast]) -> list[int]:
    """What most ticked, if enough independent voters all ticked one option."""
    ticks = Counter(tick for cast in votes for tick in cast.ballot.ticks)
    voters = len({cast.address or cast.ballot.worker for cast in votes})
    if voters < UNANIMOUS_VOTERS or len(votes) not in ticks.values():
        return []
    return sorted(option for option, count in ticks.items() if 2 * count > len(votes))


def _winner(kinds: Sequence[Kind], decision: Decision) -> Question.Winner:
    leaders = {kinds[option] for option in decision.accepted(decision.support)}
    if Kind.OTHER in leaders:
        return Question.Winner.OTHER
    if leaders == {Kind.NONE}:
        return Question.Winner.NONE
    if not leaders or Kind.NONE in leaders:
        return Question.Winner.NOTHING
    return Question.Winner.LABEL
