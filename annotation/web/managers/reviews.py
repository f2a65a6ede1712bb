"""The queue of questions that the votes did not settle."""

from django.core.exceptions import ValidationError
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Campaign, Role
from annotation.selectors.decisions import awaiting_review, decided_questions
from annotation.services.voting.reviews import review_question, undo_review
from annotation.web.managers.access import UserRequest, campaign_page
from annotation.web.managers.results import results_of
from annotation.web.workers.answers import read_form


@campaign_page(Role.REVIEWER)
def next_review(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    if question := awaiting_review(campaign).first():
        return redirect("review", campaign.id, question.id)
    return render(request, "managers/review.html")


@campaign_page(Role.REVIEWER)
def review(request: UserRequest, campaign: Campaign, question_id: int) -> HttpResponseBase:
    question = get_object_or_404(decided_questions(campaign), id=question_id)
    if "undo" in request.POST:
        undo_review(question=question)
        return redirect("review", campaign.id, question.id)
    waiting = awaiting_review(campaign)
    following = waiting.filter(id__gt=question.id).first()
    (field,) = read_form([question], request.POST if request.method == "POST" else None)
    if request.method == "POST" and not field.error:
        try:
            review_question(
                question=question,
                user=request.user,
                answer=field.answer,
                is_check="check" in request.POST,
            )
        except ValidationError as refusal:
            field = field._replace(error=refusal.messages[0])
        else:
            if following:
                return redirect("review", campaign.id, following.id)
            return redirect("reviews", campaign.id)
    context = {
        "tab": "reviews",
        "field": field,
        "result": results_of(campaign, [question])[0],
        "following": following,
        "left": waiting.count(),
    }
    return render(request, "managers/review.html", context, status=400 if field.error else 200)
