"""The chart, the threshold, and each question's votes."""

from typing import Any

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotation.models import Campaign
from annotation.selectors import decisions
from annotation.selectors.decisions import Decided, Status
from annotation.services.campaigns import change_level
from annotation.web import charts
from annotation.web.cards import card_of, label_of
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of


@campaign_page()
def results(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    questions = decisions.decided_questions(campaign)
    if request.GET.get("status") in Status.values:
        questions = questions.filter(status=request.GET["status"])
    page = page_of(request, questions)
    context = {
        "columns": charts.columns(decisions.labels_by_level(campaign), campaign.level),
        "counts": decisions.status_counts(campaign),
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
    typed = decisions.typed_answers(questions)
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
