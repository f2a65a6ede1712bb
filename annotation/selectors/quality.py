"""How good the crowd's labels are: against experts' answers, and among the workers themselves."""

from collections import Counter
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Campaign, Question
from annotation.selectors.decisions import count_at_levels, crowd_labelled, levels
from annotation.selectors.workers import voted
from nlp.aggregation.agreement import Interval, alpha, proportion_interval

ALPHA_QUESTIONS = 1000


class Agreement(NamedTuple):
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
    agreements: list[Agreement]
    # At the campaign's level: right labels by the expert's kind, wrong ones by the crowd's too.
    right: Counter[str]
    confusion: Counter[tuple[str, str]]


def judged_questions(campaign: Campaign) -> QuerySet[Question]:
    """Only the crowd's strongest option is judged. Reviews play no part."""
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
    """On questions spread evenly through the campaign, so that its size costs no time."""
    questions = campaign.questions.filter(asked=True, counted__gt=1)
    ids = list(questions.order_by("id").values_list("id", flat=True))
    spread = {ids[n * len(ids) // ALPHA_QUESTIONS] for n in range(ALPHA_QUESTIONS)} if ids else ()
    return alpha(list(voted(Question.objects.filter(id__in=spread))))
