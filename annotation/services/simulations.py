"""Filling a campaign with simulated workers' votes, through the services that real ones use."""

import random
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.models import Campaign, Job, Question, Upload, VoteSet
from annotation.models.batches import batches
from annotation.models.questions import HAS_ROOM
from annotation.selectors.lessons import practice_of
from annotation.selectors.questions import BELONGS
from annotation.selectors.simulations import Crowd, arrivals, crowd_settings, key_of
from annotation.services.campaigns import create_campaign, set_state
from annotation.services.jobs import lifecycle
from annotation.services.texts.selection import refresh_asked
from annotation.services.texts.uploads import upload_files
from annotation.services.training.suggestion_job import prepare_assistance
from annotation.services.voting import places
from annotation.services.voting.answers import Answer, submit_set
from annotation.services.voting.practice import record_practice
from annotation.services.voting.screening import assess
from annotation.services.voting.sets import NoSet, is_within_budget, start_set
from nlp.aggregation.simulation import UNUSUAL_SHARE, SimulatedWorker, Text
from nlp.questions.experts import ExpertAnswer
from nlp.questions.records import Kind

AT_ONCE = 8  # workers with a set in hand
TURNS = 40  # between two assessments, as a job runner would make them


class _Visit(NamedTuple):
    worker: SimulatedWorker
    steps: Iterator[VoteSet]


@transaction.atomic
def start_simulation(
    *,
    user: User | None,
    files: Iterable[tuple[str, IO[bytes] | Path | bytes]],
    crowd: Crowd,
    waits: bool = False,
    **settings: Any,
) -> Upload:
    """Create a simulated campaign. Its workers come when the import ends, unless it `waits`."""
    campaign = create_campaign(user=user, simulation=crowd._asdict(), **settings)
    return upload_files(campaign=campaign, files=files, expert=True, opens_campaign=not waits)


@transaction.atomic
def let_crowd_in(campaign: Campaign) -> None:
    """Open a simulation that has waited, and queue the job in which its workers come."""
    set_state(campaign=campaign, user=None, state=Campaign.State.OPEN)
    lifecycle.queue(campaign=campaign, kind=Job.Kind.SIMULATE)


def run_simulation(job: Job) -> None:
    """Let workers come until no place or no money is left, and then close the campaign."""
    campaign = job.campaign
    with places.locked(campaign.id):
        places.end_leases(campaign, campaign.sets.all())  # those of an interrupted attempt
        if not campaign.sets.exists():
            _narrow_text(campaign)
    prepare_assistance(job)
    with_room = campaign.questions.filter(HAS_ROOM)
    total = campaign.questions.filter(BELONGS).count()

    def wants_votes() -> bool:
        return with_room.exists() and is_within_budget(campaign)

    newcomers = islice(arrivals(campaign), campaign.workers.count(), None)
    visits: deque[_Visit] = deque()
    while campaign.state == Campaign.State.OPEN and (visits or wants_votes()):
        with transaction.atomic():
            lifecycle.confirm(job)
            for _ in range(TURNS):
                is_full = len(visits) == AT_ONCE or any(v.worker.comes_alone for v in visits)
                if not is_full and wants_votes():
                    worker = next(newcomers)
                    visits.append(_Visit(worker, _steps(campaign, worker)))
                if visits:
                    _take_turn(visits)
        assess(campaign.id)
        job.progress = 1 - with_room.count() / total
        campaign.refresh_from_db()
    set_state(campaign=campaign, user=None, state=Campaign.State.CLOSED)
    assess(campaign.id)
    lifecycle.finish(job)


def _narrow_text(campaign: Campaign) -> None:
    """Exclude questions until nearly all have the answer that the simulation's text calls for."""
    if not (text := crowd_settings(campaign).text):
        return
    usual: list[int] = []
    unusual: list[int] = []
    for question in campaign.questions.only("phrases", "fixed_kinds", "expert").order_by("id"):
        right = ExpertAnswer(*question.expert or ()).options
        (usual if Text(text).is_usual(question.kinds, right) else unusual).append(question.id)
    kept = min(round(len(usual) * UNUSUAL_SHARE / (1 - UNUSUAL_SHARE)), len(unusual))
    left_out = random.Random(campaign.seed).sample(unusual, len(unusual) - kept) if usual else []
    for ids in batches(left_out):
        Question.objects.filter(id__in=ids).update(excluded=True)
    refresh_asked(campaign)


def _take_turn(visits: deque[_Visit]) -> None:
    """Let the first in line take a step, and line up again unless they have left."""
    visit = visits.popleft()
    if next(visit.steps, None):
        visits.append(visit)


def _steps(campaign: Campaign, worker: SimulatedWorker) -> Iterator[VoteSet]:
    """One worker's stay. Others take their turns while a set is in hand, which it yields."""
    if campaign.quality_control:
        _practise(campaign, worker)
    address = f"simulated {worker.address}"
    for number in range(1, worker.sets + 1):
        vote_set = start_set(campaign_id=campaign.id, worker_key=key_of(worker), address=address)
        if isinstance(vote_set, NoSet):
            return
        yield vote_set
        row = VoteSet.objects.filter(id=vote_set.id)
        if worker.walks_away and number == worker.sets:
            with places.locked(campaign.id) as current:
                places.end_leases(current, row)
        else:
            questions = Question.with_made_checks.in_bulk(vote_set.question_ids)
            answers = [_answer(worker, questions[pk]) for pk in vote_set.question_ids]
            taken = timedelta(milliseconds=sum(answer.milliseconds or 0 for answer in answers))
            row.update(shown=timezone.now() - taken)
            submit_set(vote_set=vote_set, answers=answers)


def _practise(campaign: Campaign, worker: SimulatedWorker) -> None:
    score = 0
    for lesson in practice_of(campaign):
        reply = worker.answer(lesson.question.excerpt, lesson.question.kinds, lesson.ticks)
        score += lesson.is_passed_by(reply.ticks)
    record_practice(campaign=campaign, worker_key=key_of(worker), score=score)


def _answer(worker: SimulatedWorker, question: Question) -> Answer:
    made_check = question.check_answer or [], Kind.PHRASE
    expert, kinds = ExpertAnswer(*question.expert or made_check), question.kinds
    key = f"{question.excerpt} {question.start} {question.case}"
    ticks, milliseconds = worker.answer(key, kinds, expert.options)
    ticked = {kinds[tick] for tick in ticks}
    return Answer(
        ticks,
        unspecified_type=(expert.unspecified_type or "人") if Kind.UNSPECIFIED in ticked else "",
        other_text=expert.wording if Kind.OTHER in ticked and not expert.options else "",
        milliseconds=milliseconds,
    )
