"""How good the crowd's labels are: against experts' answers, and among the workers themselves."""

from collections import Counter
from typing import NamedTuple

from annotation.models import Campaign
from annotation.models.questions import kinds_of
from annotation.selectors.decisions import crowd_labelled, levels
from annotation.selectors.workers import voted
from nlp.aggregation.agreement import Interval, alpha, proportion_interval
from nlp.questions.experts import ExpertAnswer
from nlp.questions.records import Kind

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


class Judged(NamedTuple):
    question_id: int
    support: float
    option: int
    kind: Kind
    expert: ExpertAnswer

    @property
    def is_right(self) -> bool:
        return self.option in self.expert.options


class Comparison(NamedTuple):
    agreements: list[Agreement]
    accepted: list[Judged]  # at the campaign's level
    confusion: Counter[tuple[Kind, Kind]]  # wrong labels, by the expert's kind and the crowd's


def comparison_of(campaign: Campaign) -> Comparison:
    """Judges the crowd's strongest option alone. Reviews play no part."""
    questions = crowd_labelled(campaign).filter(expert__isnull=False).order_by("id")
    judged = [
        Judged(pk, support, option, kinds_of(phrases)[option], ExpertAnswer(*expert or ()))
        for pk, support, [(option, _), *_], phrases, expert in questions.values_list(
            "id", "support", "strengths", "phrases", "expert"
        )
    ]
    agreements = []
    for level in levels(campaign):
        labels = [label.is_right for label in judged if label.support >= level]
        agreements.append(Agreement(level, len(labels), sum(labels)))
    accepted = [label for label in judged if label.support >= campaign.level]
    wrong = Counter((label.expert.kind, label.kind) for label in accepted if not label.is_right)
    return Comparison(agreements, accepted, wrong)


def workers_alpha(campaign: Campaign) -> float | None:
    """On questions spread evenly through the campaign, so that its size costs no time."""
    questions = campaign.questions.filter(asked=True, counted__gt=1)
    ids = list(questions.order_by("id").values_list("id", flat=True))
    spread = {ids[n * len(ids) // ALPHA_QUESTIONS] for n in range(ALPHA_QUESTIONS)} if ids else ()
    return alpha(list(voted(campaign.questions.filter(id__in=spread))))
