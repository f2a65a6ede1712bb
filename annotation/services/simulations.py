"""Filling a campaign with simulated workers' votes, through the services that real ones use."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from annotation.models import Campaign, Job, Question, Upload, VoteSet, Worker
from annotation.models.questions import HAS_ROOM
from annotation.models.tokens import digest
from annotation.selectors.lessons import PRACTICE, lessons_for
from annotation.selectors.progress import progress_of
from annotation.selectors.quality import comparison_of
from annotation.selectors.sets import questions_of
from annotation.services.campaigns import create_campaign, set_state
from annotation.services.jobs import lifecycle
from annotation.services.texts.uploads import upload_files
from annotation.services.voting import places
from annotation.services.voting.answers import Answer, submit_set
from annotation.services.voting.practice import record_practice
from annotation.services.voting.screening import assess
from annotation.services.voting.sets import NoSet, is_within_budget, start_set
from nlp.aggregation.simulation import Habit, SimulatedWorker, crowd
from nlp.questions.experts import ExpertAnswer
from nlp.questions.records import Kind

AT_ONCE = 8  # workers with a set in hand
TURNS = 40  # between two assessments, as a job runner would make them


class Crowd(NamedTuple):
    """As `Campaign.simulation` keeps it."""

    spammers: float = 0.0
    from_text: bool = False
    model_labelled: bool = False  # the corpus's tags are a model's, not experts'


@transaction.atomic
def start_simulation(
    *,
    user: User | None,
    files: Iterable[tuple[str, IO[bytes] | Path]],
    crowd: Crowd,
    waits: bool = False,
    **settings: Any,
) -> Upload:
    """A new campaign, whose workers come when its import ends, or else with `let_crowd_in`."""
    campaign = create_campaign(user=user, simulation=crowd._asdict(), **settings)
    return upload_files(campaign=campaign, files=files, expert=True, opens_campaign=not waits)


@transaction.atomic
def let_crowd_in(campaign: Campaign) -> None:
    set_state(campaign=campaign, user=None, state=Campaign.State.OPEN)
    lifecycle.queue(campaign=campaign, kind=Job.Kind.SIMULATE)


def run_simulation(job: Job) -> None:
    campaign = job.campaign
    places_on_offer = campaign.questions.filter(HAS_ROOM)
    total = campaign.questions.filter(asked=True).count()
    with places.locked(campaign.id):
        places.end_leases(campaign, campaign.sets.all())  # those of an interrupted attempt
    arrivals = islice(_crowd_of(campaign), campaign.workers.count(), None)
    visits: deque[Iterator[None]] = deque()
    while visits or (places_on_offer.exists() and is_within_budget(campaign)):
        with transaction.atomic():
            lifecycle.confirm(job)
            for _ in range(TURNS):
                if (
                    len(visits) < AT_ONCE
                    and places_on_offer.exists()
                    and is_within_budget(campaign)
                ):
                    visits.append(_visit(campaign, next(arrivals)))
                if visits and next(visit := visits.popleft(), "left") != "left":
                    visits.append(visit)
        assess(campaign.id)
        job.progress = 1 - places_on_offer.count() / total
        campaign.refresh_from_db()
        if campaign.state != Campaign.State.OPEN:
            break
    set_state(campaign=campaign, user=None, state=Campaign.State.CLOSED)
    assess(campaign.id)
    lifecycle.finish(job)


def outcome_of(campaign: Campaign) -> dict[str, Any]:
    """What a simulation cost and gave, and whom it stopped."""
    progress = progress_of(campaign)
    agreement = next(a for a in comparison_of(campaign).agreements if a.level == campaign.level)
    states = dict(campaign.workers.exclude(votes=None).values_list("key_digest", "state"))
    stopped: dict[bool, list[bool]] = {True: [], False: []}
    for worker in _crowd_of(campaign):
        if not states:
            break
        if state := states.pop(digest(_key(worker)), None):
            stopped[worker.habit == Habit.HONEST].append(state in Worker.BARRED)
    return {
        "workers": "simulated",
        "questions": progress.questions,
        "labels": agreement.labels,
        "agreement": agreement.share,
        "counted_votes_per_question": progress.votes / max(progress.questions, 1),
        "sets": progress.sets_done,
        "yen": progress.spent,
        "honest_workers": len(stopped[True]),
        "honest_stopped": sum(stopped[True]),
        "spammers": len(stopped[False]),
        "spammers_stopped": sum(stopped[False]),
    }


def _crowd_of(campaign: Campaign) -> Iterator[SimulatedWorker]:
    return crowd(campaign.seed, Crowd(**campaign.simulation or {}).spammers)


def _key(worker: SimulatedWorker) -> str:
    return f"simulated {worker.number}"


def _visit(campaign: Campaign, worker: SimulatedWorker) -> Iterator[None]:
    """One worker's stay. Others take their turns wherever it yields."""
    if campaign.quality_control:
        _practise(campaign, worker)
    for number in range(1, worker.sets + 1):
        vote_set = start_set(campaign_id=campaign.id, worker_key=_key(worker))
        if isinstance(vote_set, NoSet):
            return
        yield
        if worker.walks_away and number == worker.sets:
            with places.locked(campaign.id) as current:
                places.end_leases(current, VoteSet.objects.filter(id=vote_set.id))
        else:
            answers = [_answer(worker, question) for question in questions_of(vote_set)]
            submit_set(vote_set=vote_set, answers=answers)


def _practise(campaign: Campaign, worker: SimulatedWorker) -> None:
    score = 0
    for lesson in lessons_for(campaign, PRACTICE):
        right = (lesson.right_option,)
        reply = worker.answer(lesson.marked_text, lesson.question.kinds, right)
        score += reply.ticks == right
    record_practice(campaign=campaign, worker_key=_key(worker), score=score)


def _answer(worker: SimulatedWorker, question: Question) -> Answer:
    expert, kinds = ExpertAnswer(*question.expert or ()), question.kinds
    key = f"{question.excerpt} {question.start} {question.case}"
    ticks, milliseconds = worker.answer(key, kinds, expert.options)
    ticked = {kinds[tick] for tick in ticks}
    return Answer(
        ticks,
        unspecified_type=(expert.unspecified_type or "人") if Kind.UNSPECIFIED in ticked else "",
        other_text=expert.wording if Kind.OTHER in ticked and not expert.options else "",
        milliseconds=milliseconds,
    )
