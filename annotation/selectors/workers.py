"""What is known about a campaign's workers."""

import json
from collections.abc import Collection, Hashable, Iterator
from itertools import groupby
from operator import itemgetter
from statistics import median

from django.db.models import F, QuerySet, Window
from django.db.models.functions import RowNumber

from annotation.models import Campaign, Question, Vote, Worker, sql, statements
from annotation.models.questions import kinds_of
from annotation.models.tokens import digest
from nlp.aggregation.records import Ballot
from nlp.aggregation.screening import RECENT, Conduct, Seen, summarise
from nlp.aggregation.skills import NO_FIT, Skills, Voted


def worker_with_key(campaign: Campaign, key: str) -> Worker:
    """A newcomer is not saved yet, and has no id."""
    key_digest = digest(key)
    try:
        return Worker.objects.get(campaign=campaign, key_digest=key_digest)
    except Worker.DoesNotExist:
        return Worker(campaign=campaign, key_digest=key_digest)


def has_voted(worker: Worker) -> bool:
    return bool(sql.run(statements.ANY_VOTE, worker.id))


def skills_of(campaign: Campaign, worker_ids: Collection[Hashable]) -> Skills:
    if campaign.rule == Campaign.Rule.THRESHOLD or not campaign.skill:
        return NO_FIT
    fitted = sql.run(statements.SKILLS, list(worker_ids))
    return Skills(campaign.skill, {pk: json.loads(skill) for pk, skill in fitted})


def voted(questions: QuerySet[Question]) -> Iterator[Voted]:
    """The questions' counted votes, as the statistics take them."""
    options = questions.values_list("id", "phrases", "fixed_kinds")
    kinds = {pk: kinds_of(phrases, fixed_kinds) for pk, phrases, fixed_kinds in options}
    votes = Vote.objects.filter(question__in=questions, standing=Vote.Standing.COUNTED)
    rows = votes.order_by("question_id").values_list("question_id", "worker_id", "ticks")
    for question_id, group in groupby(rows.iterator(), itemgetter(0)):
        if question_id in kinds:  # else its first vote came after the first query
            ballots = [Ballot(worker_id, tuple(ticks)) for _, worker_id, ticks in group]
            yield Voted(kinds[question_id], ballots)


def recent_conduct(worker_ids: Collection[int]) -> Iterator[tuple[int, Conduct, float | None]]:
    """Each worker who has voted, with their conduct and their median seconds a question."""
    newest_first = Window(RowNumber(), partition_by=F("worker_id"), order_by="-id")
    votes = Vote.objects.filter(worker_id__in=worker_ids).annotate(age=newest_first)
    rows = (
        votes.filter(age__lte=RECENT)
        .order_by("worker_id")
        .values_list(
            *("worker_id", "ticks", "standing", "milliseconds"),
            *("question__tally", "question__check_answer", "question__check_retired"),
        )
    )
    for worker_id, group in groupby(rows, itemgetter(0)):
        seen, times = [], []
        for _, ticks, standing, milliseconds, others, right, retired in group:
            if milliseconds is not None:
                times.append(milliseconds / 1000)
            if standing == Vote.Standing.COUNTED:
                others = [count - (option in ticks) for option, count in enumerate(others)]
            if standing != Vote.Standing.CHECK:
                seen.append(Seen(tuple(ticks), others))
            elif right and not retired:
                seen.append(Seen(tuple(ticks), others, tuple(right)))
        yield worker_id, summarise(seen), median(times) if times else None
