"""What is known about a campaign's workers."""

from collections.abc import Collection, Hashable, Iterator
from itertools import groupby
from operator import itemgetter

from django.db.models import QuerySet

from annotation.models import Campaign, Question, Vote, Worker
from annotation.models.questions import kinds_of
from annotation.models.tokens import digest
from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import NO_FIT, Skills, Voted


def worker_with_key(campaign: Campaign, key: str) -> Worker:
    """The worker whose cookie or study holds this key. A newcomer is unsaved, and has no id."""
    key_digest = digest(key)
    # Every set does this several times, and `raw` takes a third as long as `get`.
    statement = "SELECT * FROM annotation_worker WHERE campaign_id = %s AND key_digest = %s"
    known = list(Worker.objects.raw(statement, [campaign.id, key_digest]))
    return known[0] if known else Worker(campaign=campaign, key_digest=key_digest)


def skills_of(campaign: Campaign, worker_ids: Collection[Hashable]) -> Skills:
    """The latest fit of these workers' skills, where the campaign's rule uses one."""
    if campaign.rule == Campaign.Rule.THRESHOLD or not campaign.skill:
        return NO_FIT
    fitted = Worker.objects.filter(id__in=worker_ids, skill__isnull=False)
    return Skills(campaign.skill, dict(fitted.values_list("id", "skill")))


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
