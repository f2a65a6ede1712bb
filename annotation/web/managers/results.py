"""The Results page: the chart, the threshold, and each question's votes."""

from typing import Any

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotation.models import Campaign
from annotation.selectors import decisions
from annotation.selectors.decisions import Decided, Status
from annotation.selectors.reviews import reviewed
from annotation.selectors.search import found_by, listed
from annotation.selectors.sets import load_layouts
from annotation.services.campaigns import change_level
from annotation.web import charts
from annotation.web.cards import card_of, label_of
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of
from annotation.web.managers.search import search_in


@campaign_page()
def results(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    questions = decisions.decided_questions(campaign)
    status = request.GET.get("status")
    if status in Status.values:
        questions = questions.filter(status=status)
    elif status == "reviewed":
        questions = reviewed(campaign)
    found = found_by(search_in(request.GET), questions)
    page = page_of(request, listed(found).select_related("review__reviewer"))
    context = {
        "columns": charts.columns(decisions.labels_by_level(campaign), campaign.level),
        "counts": decisions.status_counts(campaign),
        "reviewed": reviewed(campaign).count(),
        "page": page,
        "results": results_of(campaign, list(page)),
    }
    return render(request, "managers/results.html", context)


@campaign_page()
@require_POST
def change_threshold(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    level = forms.FloatField().clean(request.POST.get("threshold"))
    change_level(campaign=campaign, user=request.user, level=level)
    return back(request)


def results_of(campaign: Campaign, questions: list[Decided]) -> list[dict[str, Any]]:
    """What a page shows of each question: its card, its votes and its label."""
    typed = decisions.typed_answers(questions)
    load_layouts(questions)
    shown = []
    for question in questions:
        card = card_of(question)
        label = decisions.label_for(campaign, question)
        ranked = sorted(zip(question.tally, card.choices, strict=False), key=lambda bar: -bar[0])
        shown.append(
            {
                "question": question,
                "card": card,
                "status": Status(question.status),
                "bars": [(votes, choice) for votes, choice in ranked if votes],
                "label": label,
                "answers": [label_of(question, label.options[index]) for index in label.accepted],
                "typed": typed[question.id],
            }
        )
    return shown
