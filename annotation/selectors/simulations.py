"""Who a simulated campaign's workers are, and what came of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from annotation.models import Campaign, Vote, Worker
from annotation.models.tokens import digest
from annotation.selectors.progress import progress_of
from annotation.selectors.quality import comparison_of
from nlp.aggregation.screening import gives_answer
from nlp.aggregation.simulation import OFTEN_WRONG, Habit, SimulatedWorker, crowd
from nlp.questions.experts import ExpertAnswer


class Crowd(NamedTuple):
    """A simulation's settings, as `Campaign.simulation` keeps them."""

    spammers: float = 0.0
    from_text: bool = False
    model_labelled: bool = False  # the corpus's tags are a model's, not experts'
    people: Sequence[str] = ()  # each a `Person`
    text: str = ""  # a `Text`, to ask almost only questions with its answer


def crowd_settings(campaign: Campaign) -> Crowd:
    return Crowd(**campaign.simulation or {})


def arrivals(campaign: Campaign) -> Iterator[SimulatedWorker]:
    """The campaign's simulated workers in order, without end."""
    settings = crowd_settings(campaign)
    return crowd(campaign.seed, settings.spammers, settings.people)


def key_of(worker: SimulatedWorker) -> str:
    """What a real worker would have in their cookie."""
    return f"simulated {worker.number}"


def outcome_of(campaign: Campaign) -> dict[str, Any]:
    """What a simulation cost and gave, and whom it stopped, for their answers or their speed."""
    progress = progress_of(campaign)
    agreement = next(a for a in comparison_of(campaign).agreements if a.level == campaign.level)
    often_wrong = _often_wrong(campaign)
    unmatched = {worker.key_digest: worker for worker in campaign.workers.exclude(votes=None)}
    workers, stopped = Counter[str](), Counter[str]()
    for simulated in arrivals(campaign):
        if not unmatched:
            break
        if worker := unmatched.pop(digest(key_of(simulated)), None):
            groups = ["honest"] if simulated.habit == Habit.HONEST else ["spammers"]
            if simulated.habit != Habit.HONEST and worker.id in often_wrong:
                groups.append("wrong")
            workers.update(groups)
            if worker.state not in (Worker.State.ACTIVE, Worker.State.TRUSTED):
                stopped.update(groups)
    return {
        "workers": "simulated",
        "questions": progress.questions,
        "labels": agreement.labels,
        "agreement": agreement.share,
        "counted_votes_per_question": progress.votes / max(progress.questions, 1),
        "sets": progress.sets_done,
        "yen": progress.spent,
        "honest_workers": workers["honest"],
        "honest_stopped": stopped["honest"],
        "spammers": workers["spammers"],
        "spammers_stopped": stopped["spammers"],
        "often_wrong_spammers": workers["wrong"],
        "often_wrong_spammers_stopped": stopped["wrong"],
    }


def _often_wrong(campaign: Campaign) -> set[int]:
    """The workers who often miss the experts' answer, with 著者, 読者 and 不特定 taken as one."""
    questions = campaign.questions.filter(started=True).only("phrases", "fixed_kinds", "expert")
    truths = {q.id: (q.kinds, ExpertAnswer(*q.expert or ()).options) for q in questions}
    votes = Vote.objects.filter(worker__campaign=campaign).exclude(standing=Vote.Standing.CHECK)
    misses = defaultdict(list)
    for worker_id, question_id, ticks in votes.values_list("worker_id", "question_id", "ticks"):
        kinds, right = truths[question_id]
        misses[worker_id].append(not gives_answer(kinds, ticks, right))
    return {pk for pk, missed in misses.items() if sum(missed) >= OFTEN_WRONG * len(missed)}
