"""Previewing questions, and leaving some out."""

from django.db.models import Q
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from annotation.models import Campaign
from annotation.services.texts.selection import set_excluded
from annotation.web.managers.access import UserRequest, back, campaign_page, page_of
from annotation.web.workers.answers import read_form


@campaign_page()
def preview(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    questions = campaign.questions.filter(document__upload__ready=True).order_by("id")
    if words := request.GET.get("q", "").replace("\0", "").strip():
        questions = questions.filter(Q(excerpt__contains=words) | Q(document__name=words))
    if request.GET.get("excluded"):
        questions = questions.filter(Q(excluded=True) | Q(document__excluded=True))
    questions = questions.select_related("document").defer("document__text", "document__knp")
    page = page_of(request, questions, size=10)
    context = {"page": page, "fields": read_form(list(page))}
    return render(request, "managers/questions.html", context)


@campaign_page()
@require_POST
def exclude(request: UserRequest, campaign: Campaign, question_id: int) -> HttpResponseBase:
    question = get_object_or_404(campaign.questions, id=question_id)
    target = question.document if "document" in request.POST else question
    set_excluded(target=target, excluded="include" not in request.POST)
    return back(request, f"question-{question.id}")
