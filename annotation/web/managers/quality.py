"""Agreement among workers, and with experts."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign
from annotation.selectors.decisions import Bar
from annotation.selectors.quality import Comparison, Judged, comparison_of, workers_alpha
from annotation.web import charts
from annotation.web.cards import FIXED_LABELS, card_of
from annotation.web.managers.access import UserRequest, campaign_page
from nlp.questions.records import Kind

KIND_NAMES = {Kind.PHRASE: _("A phrase in the text"), **FIXED_LABELS}
LABEL_KINDS = (Kind.PHRASE, Kind.AUTHOR, Kind.READER, Kind.UNSPECIFIED)


@campaign_page()
def quality(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    context: dict[str, Any] = {"alpha": workers_alpha(campaign)}
    comparison = comparison_of(campaign)
    if comparison.agreements[0].labels:
        bars = [Bar(agreement.level, agreement.labels) for agreement in comparison.agreements]
        columns = charts.columns(bars, campaign.level, share=0.35)
        listed = [j for j in comparison.accepted if not (j.is_right and "wrong" in request.GET)]
        page = Paginator(listed, 10).get_page(request.GET.get("page"))
        context |= {
            "agreement": next(a for a in comparison.agreements if a.level == campaign.level),
            "columns": columns,
            "points": charts.points(comparison.agreements, columns),
            "kinds": [KIND_NAMES[kind] for kind in LABEL_KINDS],
            "confusion": _confusion(comparison),
            "page": page,
            "examples": _examples(campaign, list(page)),
        }
    return render(request, "managers/quality.html", context)


def _confusion(comparison: Comparison) -> list[tuple[Any, int, list[int]]]:
    """For each kind of expert answer: how often the crowd was right, and what it said if not."""
    rows = []
    for kind in Kind:
        right = sum(label.is_right and label.expert.kind == kind for label in comparison.accepted)
        wrong = [comparison.confusion[kind, said] for said in LABEL_KINDS]
        if kind in LABEL_KINDS or any(wrong):
            rows.append((KIND_NAMES[kind], right, wrong))
    return rows


def _examples(campaign: Campaign, labels: list[Judged]) -> list[tuple[Any, ...]]:
    questions = campaign.questions.in_bulk([label.question_id for label in labels])
    cards = [card_of(questions[label.question_id]) for label in labels]
    return [
        (card, label.expert.wording, card.choices[label.option].label, label.is_right)
        for card, label in zip(cards, labels, strict=True)
    ]
