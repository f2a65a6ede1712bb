"""What a worker's votes and sets show about them, and the state that follows from it.

Only a worker's first and latest `WINDOW` votes are read, so the cost does not grow with their work.
The first ones matter because those are the questions that later arrivals answer first.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast

from annotation.models import Campaign, Question, Vote, VoteSet, Worker
from annotation.models.batches import batches
from annotation.models.questions import UNCONFIRMED_CHECK, kinds_of
from annotation.models.votes import limits_addresses, ticks_in
from nlp.aggregation.screening import WINDOW, Conduct, Opinion, Seen, Timing, Verdict, summarise
from nlp.questions.participants import is_participant
from nlp.questions.records import Kind

WORKERS_AT_ONCE = 100
NEWCOMER_SETS = 4

# A manager's decision about any alias outweighs an automatic one.
_STRONGEST_FIRST = [
    *(Worker.State.BLOCKED, Worker.State.TRUSTED),
    *(Worker.State.STOPPED, Worker.State.HURRIED, Worker.State.ACTIVE),
]
_STATE_AFTER = {
    Verdict.NOT_READING: Worker.State.STOPPED,
    Verdict.TOO_FAST: Worker.State.HURRIED,
    None: Worker.State.ACTIVE,
}
_TIMED = ("question_ids", "started", "shown", "submitted")
_TICKS = Cast("ticks", TextField())
# Every start of a set runs it, and `raw` takes a third as long as a queryset.
_FIRST_SETS = """
    SELECT * FROM annotation_voteset WHERE worker_id = %s AND submitted IS NOT NULL
    ORDER BY id LIMIT %s"""


class _OwnVote(NamedTuple):
    id: int
    worker_id: int
    question_id: int
    vote_set_id: int
    standing: str
    address: str
    ticks: str


class _Known(NamedTuple):
    """What is known about a question, to compare a vote on it with."""

    kinds: list[Kind]
    check_answer: Sequence[int]
    is_unconfirmed_check: bool
    review_ticks: Sequence[int]
    opinions: dict[Hashable, tuple[int, Opinion]]  # by voter, with the worker who speaks for it


def due_states(
    campaign: Campaign, worker_ids: Collection[int], conduct: dict[int, Conduct]
) -> dict[Worker, Worker.State]:
    """Those of the workers and their aliases who are in the wrong state, with the right one.

    `conduct` is what has been read already. The rest is read now, and added to it.
    """
    people = Worker.objects.filter(id__in=worker_ids, person__isnull=False).values("person_id")
    workers = list(
        Worker.objects.filter(Q(id__in=worker_ids) | Q(person__in=people)).defer("skill")
    )
    unread = [w.id for w in workers if not (w.blocked or w.trusted or w.id in conduct)]
    conduct |= conduct_of(campaign, unread) if campaign.quality_control else {}
    states = defaultdict(set)
    for worker in workers:
        states[worker.person_id or worker.id].add(_own_state(worker, conduct.get(worker.id)))
    due = {w: min(states[w.person_id or w.id], key=_STRONGEST_FIRST.index) for w in workers}
    return {worker: state for worker, state in due.items() if state != worker.state}


def conduct_of(campaign: Campaign, worker_ids: Sequence[int]) -> dict[int, Conduct]:
    """The conduct of those who have voted, in whichever window speaks most against them."""
    worst: dict[int, Conduct] = {}
    for batch in batches(worker_ids, WORKERS_AT_ONCE):
        windows = list(_windows(batch))
        votes = [vote for window in windows for vote in window]
        known = _known(campaign, {vote.question_id for vote in votes})
        timings = _timings({vote.vote_set_id for vote in votes})
        for window in windows:
            seen = [
                _seen(vote, known[vote.question_id]) for vote in window if vote.question_id in known
            ]
            conduct = summarise(seen, [timings[pk] for pk in {v.vote_set_id for v in window}])
            earlier = worst.get(window[0].worker_id, conduct)
            worst[window[0].worker_id] = max(conduct, earlier, key=_gravity)
    return worst


def is_doubtful_newcomer(worker: Worker) -> bool:
    """Whether a worker in their first sets has just failed a check, or had none and was hasty."""
    sets = list(VoteSet.objects.raw(_FIRST_SETS, [worker.id, NEWCOMER_SETS + 1]))
    if not 0 < len(sets) <= NEWCOMER_SETS:
        return False
    latest = sets[-1]
    if latest.check_id is None:
        return _timing(latest).is_hasty
    check = Vote.objects.filter(question=latest.check_id, worker=worker)
    answers = check.values_list("ticks", "question__check_answer")
    return any(right and not set(ticks) <= set(right) for ticks, right in answers)


def _own_state(worker: Worker, conduct: Conduct | None) -> Worker.State:
    if worker.blocked:
        return Worker.State.BLOCKED
    if worker.trusted:
        return Worker.State.TRUSTED
    return _STATE_AFTER[conduct.verdict if conduct else None]


def _gravity(conduct: Conduct) -> tuple[int, float]:
    return -_STRONGEST_FIRST.index(_STATE_AFTER[conduct.verdict]), conduct.evidence


def _windows(worker_ids: Sequence[int]) -> Iterator[list[_OwnVote]]:
    """All of each worker's votes, or their first and their latest ones if they have more."""
    one_too_many = Vote.objects.filter(worker=OuterRef("id")).values("id")[WINDOW : WINDOW + 1]
    workers = Worker.objects.filter(id__in=worker_ids).alias(beyond=Subquery(one_too_many))
    busy = set(workers.filter(beyond__isnull=False).values_list("id", flat=True))
    by_worker = defaultdict(list)
    for vote in _own_votes(Vote.objects.filter(worker__in=set(worker_ids) - busy)):
        by_worker[vote.worker_id].append(vote)
    yield from by_worker.values()
    for worker_id in busy:
        for order in ("id", "-id"):
            yield _own_votes(Vote.objects.filter(worker=worker_id).order_by(order)[:WINDOW])


def _own_votes(votes: QuerySet[Vote]) -> list[_OwnVote]:
    return [_OwnVote(*row) for row in votes.values_list(*_OwnVote._fields[:-1], _TICKS)]


def _timings(set_ids: Collection[int]) -> dict[int, Timing]:
    return {s.id: _timing(s) for s in VoteSet.objects.filter(id__in=set_ids).only(*_TIMED)}


def _timing(vote_set: VoteSet) -> Timing:
    return Timing(len(vote_set.question_ids), vote_set.seconds or 0)


def _known(campaign: Campaign, question_ids: Collection[int]) -> dict[int, _Known]:
    """The questions that can be evidence, which an excluded one cannot."""
    questions = Question.with_made_checks.filter(
        id__in=question_ids, excluded=False, document__excluded=False
    ).annotate(unconfirmed=UNCONFIRMED_CHECK)
    known = {}
    for question in questions.values_list(
        *("id", "phrases", "fixed_kinds", "excerpt", "excerpt_start"),
        *("check_answer", "check_retired", "unconfirmed", "review__ticks"),
        named=True,
    ):
        kinds = kinds_of(question.phrases, question.fixed_kinds)
        for option, (start, end, _phrase) in enumerate(question.phrases):
            offset = question.excerpt_start
            if is_participant(question.excerpt[start - offset : end - offset]):
                kinds[option] = Kind.AUTHOR
        right = None if question.check_retired else question.check_answer
        known[question.id] = _Known(
            kinds, right or (), question.unconfirmed, question.review__ticks or (), {}
        )

    # One vote speaks for an address: a counted one before a spare, and the older of two.
    is_limited = limits_addresses(campaign)
    stands = Q(standing__in=[Vote.Standing.COUNTED, Vote.Standing.SPARE])
    stopped = Q(standing=Vote.Standing.WITHDRAWN, worker__state=Worker.State.STOPPED)
    votes = Vote.objects.filter(stands | stopped, question__in=known)
    rows = votes.values_list("standing", "id", "question_id", "worker_id", "address", _TICKS)
    for standing, _, question_id, worker_id, address, ticks in sorted(rows):
        voter = address if is_limited and address else worker_id
        opinion = Opinion(ticks_in(ticks), stopped=standing == Vote.Standing.WITHDRAWN)
        known[question_id].opinions.setdefault(voter, (worker_id, opinion))
    return known


def _seen(vote: _OwnVote, known: _Known) -> Seen:
    ticks = ticks_in(vote.ticks)
    if vote.standing == Vote.Standing.CHECK:
        # Where a made check is wrong, the right answer is mostly no phrase: 著者, in a review.
        may_be_right = known.is_unconfirmed_check and all(
            known.kinds[tick] != Kind.PHRASE for tick in ticks
        )
        return Seen(known.kinds, ticks, right=() if may_be_right else known.check_answer)
    if not set(ticks).isdisjoint(known.review_ticks):  # a reviewer has found them right
        return Seen(known.kinds, ticks)
    others = [
        opinion
        for voter, (worker_id, opinion) in known.opinions.items()
        if worker_id != vote.worker_id and voter != vote.address
    ]
    return Seen(known.kinds, ticks, others)
