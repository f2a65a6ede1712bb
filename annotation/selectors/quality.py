"""How good the crowd's labels are: against experts' answers, and among the workers themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotation.models import Campaign, Question, Vote
from annotation.models.batches import batches
from annotation.models.questions import kinds_of
from annotation.models.votes import ticks_in
from annotation.selectors.decisions import count_at_levels, crowd_labelled, levels
from annotation.selectors.questions import questions_of
from nlp.aggregation.agreement import Interval, alpha, proportion_interval
from nlp.aggregation.records import Ballot
from nlp.aggregation.skills import Voted

ALPHA_QUESTIONS = 1000
_QUESTIONS_AT_ONCE = 2000


class Agreement(NamedTuple):
    """The labels that one level accepts, and how many of them are the experts' answer."""

    level: float
    labels: int
    right: int

    @property
    def share(self) -> float | None:
        return self.right / self.labels if self.labels else None

    @property
    def interval(self) -> Interval:
        return proportion_interval(self.right, self.labels)


class Comparison(NamedTuple):
    """The crowd's labels beside the experts' answers."""

    agreements: list[Agreement]
    # At the campaign's level: right labels by the expert's kind, wrong ones by the crowd's too.
    right: Counter[str]
    confusion: Counter[tuple[str, str]]


def judged_questions(campaign: Campaign) -> QuerySet[Question]:
    """Those whose strongest option can be compared with an expert's. Reviews play no part."""
    return crowd_labelled(campaign).exclude(expert_kind="")


def comparison_of(campaign: Campaign) -> Comparison:
    groups = judged_questions(campaign).values_list("expert_kind", "mistaken_for")
    all_levels = levels(campaign)
    labels, hits = Counter[float](), Counter[float]()
    right, confusion = Counter[str](), Counter[tuple[str, str]]()
    for expert_kind, mistaken_for, *counts in groups.annotate(**count_at_levels(campaign)):
        by_level = dict(zip(all_levels, counts, strict=True))
        labels.update(by_level)
        if mistaken_for:
            confusion[expert_kind, mistaken_for] = by_level[campaign.level]
        else:
            hits.update(by_level)
            right[expert_kind] = by_level[campaign.level]
    agreements = [Agreement(level, labels[level], hits[level]) for level in all_levels]
    return Comparison(agreements, right, +confusion)


def workers_alpha(campaign: Campaign) -> float | None:
    """Krippendorff's alpha on questions spread evenly through the campaign, to bound its time."""
    questions = questions_of(campaign).filter(counted__gt=1)
    ids = list(questions.order_by("id").values_list("id", flat=True))
    spread = {ids[n * len(ids) // ALPHA_QUESTIONS] for n in range(ALPHA_QUESTIONS)} if ids else ()
    return alpha([question for _, question in voted(Question.objects.filter(id__in=spread))])


def voted(questions: QuerySet[Question]) -> Iterator[tuple[int, Voted]]:
    """The id and counted votes of each question that has some. Only a batch is in memory."""
    for batch in batches(questions.order_by("id").values_list("id", flat=True), _QUESTIONS_AT_ONCE):
        votes = Vote.objects.filter(question__in=batch, standing=Vote.Standing.COUNTED)
        rows = votes.values_list("id", "question_id", "worker_id", Cast("ticks", TextField()))
        ballots = defaultdict(list)
        for _, question_id, worker_id, ticks in sorted(rows):
            ballots[question_id].append(Ballot(worker_id, ticks_in(ticks)))
        options = Question.objects.filter(id__in=ballots).order_by("id")
        for pk, phrases, fixed_kinds in options.values_list("id", "phrases", "fixed_kinds"):
            yield pk, Voted(kinds_of(phrases, fixed_kinds), ballots[pk])
