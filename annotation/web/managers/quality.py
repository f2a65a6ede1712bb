"""The Quality page: agreement among workers, and of the crowd and suggestions with experts."""

from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Question
from annotation.selectors import suggestions
from annotation.selectors.decisions import Bar
from annotation.selectors.quality import Comparison, comparison_of, judged_questions, workers_alpha
from annotation.selectors.sets import load_layouts
from annotation.web import charts
from annotation.web.cards import FIXED_LABELS, Card, card_of
from annotation.web.managers.access import UserRequest, campaign_page, page_of
from nlp.questions.experts import ExpertAnswer
from nlp.questions.records import Kind

KIND_NAMES = {Kind.PHRASE: _("A phrase in the text"), **FIXED_LABELS}
LABEL_KINDS = (Kind.PHRASE, Kind.AUTHOR, Kind.READER, Kind.UNSPECIFIED)


@campaign_page()
def quality(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    context: dict[str, Any] = {"alpha": workers_alpha(campaign), **_suggestions(campaign)}
    comparison = comparison_of(campaign)
    if comparison.agreements[0].labels:
        bars = [Bar(agreement.level, agreement.labels) for agreement in comparison.agreements]
        columns = charts.columns(bars, campaign.level, share=0.35)
        agreement = next(a for a in comparison.agreements if a.level == campaign.level)
        accepted = judged_questions(campaign).filter(support__gte=campaign.level).order_by("id")
        if "wrong" in request.GET:
            accepted = accepted.exclude(mistaken_for="")
        page = page_of(request, accepted, size=10)
        load_layouts(list(page))
        context |= {
            "agreement": agreement,
            "columns": columns,
            "points": charts.points(comparison.agreements, columns),
            "kinds": [KIND_NAMES[kind] for kind in LABEL_KINDS],
            "confusion": _confusion(comparison),
            "page": page,
            "examples": [_example(question) for question in page],
        }
    return render(request, "managers/quality.html", context)


def _suggestions(campaign: Campaign) -> dict[str, Any]:
    """Each set's agreements, in all and then by the kind of its answer."""
    names = [(suggestions.ALL_KINDS, _("All")), *KIND_NAMES.items()]
    tables = [
        (each, [(name, found[kind]) for kind, name in names if kind in found])
        for each in suggestions.sets_of(campaign)
        for found in [suggestions.agreements_of(campaign, each)]
    ]
    return {
        "suggestions": tables,
        "has_reference": any(row.experts.trials for _set, rows in tables for _name, row in rows),
        "assisting": suggestions.assisting_set(campaign),
        "measured": suggestions.measured_skill(campaign),
    }


def _confusion(comparison: Comparison) -> list[tuple[Any, int, list[int]]]:
    """For each kind of expert answer: how often the crowd was right, and what it said if not."""
    rows = []
    for kind in Kind:
        right = comparison.right[kind]
        wrong = [comparison.confusion[kind, said] for said in LABEL_KINDS]
        if kind in LABEL_KINDS or any(wrong):
            rows.append((KIND_NAMES[kind], right, wrong))
    return rows


def _example(question: Question) -> tuple[Card, str, str, bool]:
    card, (strongest, _strength) = card_of(question), question.strengths[0]
    reference = ExpertAnswer(*question.expert or ()).wording
    return card, reference, card.choices[strongest].label, not question.mistaken_for
