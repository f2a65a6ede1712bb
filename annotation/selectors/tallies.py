"""What a question's counted votes amount to, under the campaign's rule. It writes nothing."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotation.models import Campaign, Question
from nlp.aggregation import weighted
from nlp.aggregation.records import Ballot, Decision
from nlp.aggregation.skills import NO_FIT, Skills
from nlp.aggregation.stopping import votes_wanted
from nlp.aggregation.threshold import decide_by_votes
from nlp.questions.experts import ExpertAnswer
from nlp.questions.records import FIXED_OPTIONS, UNSPECIFIED_TYPES, Kind

UNANIMOUS_VOTES = 3


class Cast(NamedTuple):
    id: int
    ballot: Ballot
    unspecified_type: str


class Facts(NamedTuple):
    """What is known of a question besides its votes."""

    kinds: Sequence[Kind]
    held: int
    expert: list[Any] | None
    review_ticks: list[int] | None
    review_is_check: bool | None


class Derived(NamedTuple):
    """Columns of Question, in the order of `statements.SAVE_DERIVED`."""

    quota: int
    counted: int
    tally: str
    strengths: str
    support: float
    winner: str
    unspecified_type: str
    check_answer: str | None
    expert_kind: str
    mistaken_for: str


def first_quota(campaign: Campaign) -> int:
    unvoted = Facts([option.kind for option in FIXED_OPTIONS], 0, None, None, None)
    return wanted(campaign, unvoted, [], NO_FIT)


def wanted(campaign: Campaign, facts: Facts, counted: list[Cast], skills: Skills) -> int:
    """How many more votes the question should get."""
    if facts.review_ticks is not None:
        return 0
    if campaign.rule != Campaign.Rule.ADAPTIVE:
        return campaign.quota - len(counted)
    return votes_wanted(facts.kinds, [cast.ballot for cast in counted], skills, campaign.quota)


def derive(campaign: Campaign, facts: Facts, counted: list[Cast], skills: Skills) -> Derived:
    kinds, ballots = facts.kinds, [cast.ballot for cast in counted]
    if campaign.rule == Campaign.Rule.THRESHOLD:
        decision = decide_by_votes(ballots)
    elif len(ballots) == 1 < campaign.quota:  # unopposed, it would pass at most levels
        decision = Decision({})
    else:
        decision = weighted.decide(kinds, ballots, skills)
    ticks = Counter(tick for ballot in ballots for tick in ballot.ticks)
    types = Counter(cast.unspecified_type for cast in counted if cast.unspecified_type)
    labels = [
        (option, decision.strengths[option])
        for option in decision.accepted(0)
        if kinds[option] not in (Kind.NONE, Kind.OTHER)
    ]
    more = max(wanted(campaign, facts, counted, skills), facts.held)
    check = check_answer(facts, ticks, 0 if more else len(counted))
    expert_kind = mistaken_for = ""
    if facts.expert and labels:
        expert, (strongest, _) = ExpertAnswer(*facts.expert), labels[0]
        expert_kind = expert.kind
        mistaken_for = "" if strongest in expert.options else kinds[strongest].value
    return Derived(
        quota=len(counted) + more,
        counted=len(counted),
        tally=json.dumps([ticks[option] for option in range(len(kinds))]),
        strengths=json.dumps(labels),
        support=decision.support,
        winner=_winner(kinds, decision),
        unspecified_type=max(UNSPECIFIED_TYPES, key=types.__getitem__) if types else "",
        check_answer=json.dumps(check) if check else None,
        expert_kind=expert_kind,
        mistaken_for=mistaken_for,
    )


def check_answer(facts: Facts, ticks: Counter[int], final_votes: int) -> list[int] | None:
    """The right options, if the question can check workers.

    Only phrases can: honest workers often differ over 著者, 読者 and 不特定.
    """
    answer: list[int] = []
    if facts.review_ticks is not None:
        answer = facts.review_ticks if facts.review_is_check else []
    elif facts.expert:
        answer = ExpertAnswer(*facts.expert).options
    elif final_votes >= UNANIMOUS_VOTES and final_votes in ticks.values():
        answer = sorted(option for option, count in ticks.items() if 2 * count > final_votes)
    phrases = facts.kinds.count(Kind.PHRASE)
    return answer if answer and max(answer) < phrases else None


def _winner(kinds: Sequence[Kind], decision: Decision) -> Question.Winner:
    leaders = {kinds[option] for option in decision.accepted(decision.support)}
    if Kind.OTHER in leaders:
        return Question.Winner.OTHER
    if leaders == {Kind.NONE}:
        return Question.Winner.NONE
    if not leaders or Kind.NONE in leaders:
        return Question.Winner.NOTHING
    return Question.Winner.LABEL
