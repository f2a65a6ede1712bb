"""The Review pages: a queue of questions, and the form in which a reviewer answers one."""

from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from annotation.models import Campaign, Role
from annotation.selectors.decisions import Decided, decided_questions
from annotation.selectors.questions import question_name
from annotation.selectors.reviews import FIRST_QUEUE, QUEUES, may_change
from annotation.selectors.suggestions import suggestions_for
from annotation.services.voting.reviews import review_question, undo_review
from annotation.web.cards import card_of
from annotation.web.managers.access import UserRequest, campaign_page, on_this_site
from annotation.web.managers.results import results_of
from annotation.web.managers.review_form import ReviewForm


@campaign_page(Role.REVIEWER)
def next_review(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    """Go to the first question of the chosen queue, or say that it is empty."""
    queue = QUEUES[_queue_name(request)]
    if question := queue.questions(campaign).first():
        return HttpResponseRedirect(_address(request, question))
    context = {"queues": _queues(request), "when_empty": queue.when_empty}
    return render(request, "managers/review.html", context)


@campaign_page(Role.REVIEWER)
def review(request: UserRequest, campaign: Campaign, question_id: int) -> HttpResponseBase:
    """Review one question. Afterwards go on in the queue, or back to the page in `?next=`."""
    question = get_object_or_404(decided_questions(campaign), id=question_id)
    origin = on_this_site(request, request.GET.get("next"))
    if "undo" in request.POST:
        undo_review(question=question, user=request.user)
        messages.success(request, _("The review is undone. The votes decide again."))
        return HttpResponseRedirect(request.get_full_path())
    queue = QUEUES[_queue_name(request)].questions(campaign)
    onward = origin or _address(request, queue.filter(id__gt=question.id).first())
    form = ReviewForm(question, request.POST if request.method == "POST" else None)
    if request.method == "POST" and _save(request, question, form):
        return HttpResponseRedirect(onward)
    earlier, choices = getattr(question, "review", None), card_of(question).choices
    context = {
        "tab": "reviews",
        "queues": _queues(request),
        "form": form,
        "result": results_of(campaign, [question])[0],
        "may_change": not earlier or may_change(campaign, earlier, request.user),
        "suggestions": [(s, choices[s.option or 0].label) for s in suggestions_for(question)],
        "origin": origin,
        "onward": onward,
    }
    return render(request, "managers/review.html", context, status=400 if form.field.error else 200)


def _save(request: UserRequest, question: Decided, form: ReviewForm) -> bool:
    """Save the review and confirm it with a way back, or put the refusal on the form."""
    if form.field.error:
        return False
    try:
        review_question(
            question=question,
            user=request.user,
            answer=form.field.answer,
            is_check=form.is_check,
            span=form.span,
        )
    except ValidationError as refusal:
        form.field = form.field._replace(error=refusal.messages[0])
        return False
    saved = _("Your answer to %(question)s is saved.") % {"question": question_name(question.id)}
    link = request.get_full_path(), _("Go back to it")
    messages.success(request, format_html('{} <a href="{}">{}</a>', saved, *link))
    return True


def _queue_name(request: UserRequest) -> str:
    name = request.GET.get("queue", "")
    return name if name in QUEUES else FIRST_QUEUE


def _queues(request: UserRequest) -> list[tuple[str, object, int, bool]]:
    """Each queue's name, title and length, and whether it is the chosen one."""
    return [
        (name, queue.title, queue.questions(request.campaign).count(), name == _queue_name(request))
        for name, queue in QUEUES.items()
    ]


def _address(request: UserRequest, question: Decided | None) -> str:
    """The question's page in the chosen queue; without a question, the start of that queue."""
    if question is None:
        page = reverse("reviews", args=[request.campaign.id])
    else:
        page = reverse("review", args=[request.campaign.id, question.id])
    name = _queue_name(request)
    return page if name == FIRST_QUEUE else f"{page}?{urlencode({'queue': name})}"
