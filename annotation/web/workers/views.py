"""From the link to the completion code."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt

from annotation.models import Campaign, VoteSet
from annotation.models.tokens import new_token
from annotation.selectors.lessons import EXAMPLES, PRACTICE, Lesson, lessons_for
from annotation.selectors.sets import questions_of
from annotation.services.assigning import NoSet, start_set
from annotation.services.practising import record_practice
from annotation.services.voting import submit_set
from annotation.web.cards import card_of, label_of
from annotation.web.language import A_YEAR, WORKER_PAGES
from annotation.web.workers.answers import read_form

COOKIE = "darega_worker"
APOLOGIES = {
    NoSet.NOT_OPEN: _("This task is not taking answers now. Thank you for coming."),
    NoSet.NOTHING_LEFT: _(
        "There are no questions for you at the moment. Some may become free if you come back "
        "later. Thank you for coming."
    ),
    NoSet.TURNED_AWAY: _(
        "We have no more sets for you in this task. Any codes you have earned stay valid. "
        "Thank you for your work."
    ),
}
NEEDS_COOKIE = _("This task needs cookies. Allow them in your browser, then press Start again.")


def worker_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """No CSRF token, which could go stale and cost an answer: a set's address is a secret, and
    starting one needs a cookie that other sites cannot make the browser send."""
    return login_not_required(csrf_exempt(cache_control(private=True, no_cache=True)(view)))


@worker_page
def welcome(request: HttpRequest, link: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, link=link)
    if campaign.state != Campaign.State.OPEN or campaign.simulation:
        return _apologise(request, campaign, NoSet.NOT_OPEN)
    key = request.COOKIES.get(COOKIE)
    if request.method == "POST" and key:
        outcome = start_set(campaign_id=campaign.id, worker_key=key)
        if outcome == NoSet.NEEDS_PRACTICE:
            return redirect("practice", link)
        if isinstance(outcome, NoSet):
            return _apologise(request, campaign, outcome)
        return redirect("set", outcome.token)

    context = {
        "campaign": campaign,
        "examples": [_explained(lesson) for lesson in lessons_for(campaign, EXAMPLES)],
        "error": NEEDS_COOKIE if request.method == "POST" else "",
    }
    response = render(request, "workers/welcome.html", context)
    if not key:
        # Set before the first click, so that a double click is one worker.
        response.set_cookie(
            COOKIE,
            new_token(),
            max_age=A_YEAR,
            path=WORKER_PAGES,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


@worker_page
def practice(request: HttpRequest, link: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, link=link)
    key = request.COOKIES.get(COOKIE)
    if not key or campaign.simulation:
        return redirect("welcome", link)
    lessons = lessons_for(campaign, PRACTICE)
    posted = request.POST if request.method == "POST" else None
    fields = read_form([lesson.question for lesson in lessons], posted)
    refused = any(field.error for field in fields)
    if posted is None or refused:
        context = {"campaign": campaign, "fields": fields, "refused": refused}
        return render(request, "workers/practice.html", context, status=400 if refused else 200)
    marked = [
        _explained(lesson) | {"right": field.answer.ticks == (lesson.right_option,)}
        for lesson, field in zip(lessons, fields, strict=True)
    ]
    score = sum(lesson["right"] for lesson in marked)
    passed = record_practice(campaign=campaign, worker_key=key, score=score)
    context = {"campaign": campaign, "examples": marked, "score": score, "passed": passed}
    return render(request, "workers/practised.html", context)


@worker_page
def answer_set(request: HttpRequest, token: str) -> HttpResponse:
    vote_set = get_object_or_404(VoteSet, token=token)
    if vote_set.code:
        if request.method == "POST":
            return redirect("set", token)
        return render(request, "workers/done.html", {"set": vote_set})
    fields = read_form(questions_of(vote_set), request.POST if request.method == "POST" else None)
    refused = any(field.error for field in fields)
    if request.method == "POST" and not refused:
        submit_set(vote_set=vote_set, answers=[field.answer for field in fields])
        return redirect("set", token)
    context = {"fields": fields, "refused": refused}
    return render(request, "workers/set.html", context, status=400 if refused else 200)


def _apologise(request: HttpRequest, campaign: Campaign, reason: NoSet) -> HttpResponse:
    context = {"campaign": campaign, "message": APOLOGIES[reason]}
    return render(request, "workers/sorry.html", context)


def _explained(lesson: Lesson) -> dict[str, Any]:
    question = lesson.question
    answer = label_of(question, question.options[lesson.right_option])
    return {"card": card_of(question), "answer": answer, "why": lesson.explanation}
