"""The pages before a set, which are the same whichever link a worker comes by."""

from collections.abc import Callable
from functools import cache
from itertools import zip_longest
from operator import attrgetter

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt

from annotation.models import Campaign, VoteSet
from annotation.models.tokens import new_token
from annotation.selectors.lessons import EXAMPLES, PRACTICE, Lesson, lessons_for
from annotation.services.voting.practice import record_practice
from annotation.services.voting.sets import NoSet
from annotation.web.cards import card_of, label_of
from annotation.web.language import A_YEAR, WORKER_PAGES
from annotation.web.workers.answers import Field, read_form
from annotation.web.workers.frames import framed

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
    NoSet.LINK_USED: _(
        "This link has been used already. If that was you, open it in the same browser to see "
        "your code again."
    ),
}


def worker_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """No CSRF token, which could go stale and cost an answer: a set's address is a secret, and
    starting one needs a cookie that other sites cannot make the browser send."""
    return login_not_required(csrf_exempt(cache_control(private=True, no_cache=True)(view)))


def welcome_page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """It reserves nothing, since link previews and scanners fetch it too."""
    response = framed(
        request,
        "workers/welcome.html",
        _explained(tuple(lessons_for(campaign, EXAMPLES)), get_language()),
        notice=campaign.notice,
        size=campaign.set_size,
        minutes=campaign.time_limit,
        lacks_cookie=request.method == "POST",
    )
    if not request.COOKIES.get(COOKIE):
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


def next_page(
    request: HttpRequest, outcome: VoteSet | NoSet, entrance: str, *, paid: bool = False
) -> HttpResponse:
    """Where Start leads, from the link whose path is `entrance`."""
    if outcome == NoSet.NEEDS_PRACTICE:
        return HttpResponseRedirect(f"{entrance}practice/")
    if isinstance(outcome, NoSet):
        return apology(request, APOLOGIES[outcome], paid=paid)
    return redirect("set", outcome.token)


def practice_page(
    request: HttpRequest, campaign: Campaign, key: str | None, entrance: str, *, paid: bool = False
) -> HttpResponse:
    if not key or campaign.simulation:
        return redirect(entrance)
    lessons = lessons_for(campaign, PRACTICE)
    posted = request.POST if request.method == "POST" else None
    fields = read_form([_question_of(lesson) for lesson in lessons], posted)
    if posted is None or any(field.error for field in fields):
        return form_page(request, "workers/practice.html", fields, mark=campaign.pass_mark)
    marks = tuple(
        field.answer.ticks == (_right_option(lesson),)
        for lesson, field in zip(lessons, fields, strict=True)
    )
    score = sum(marks)
    passed = record_practice(campaign=campaign, worker_key=key, score=score)
    examples = _explained(tuple(lessons), get_language(), marks)
    context = {"score": score, "total": len(marks), "passed": passed, "entrance": entrance}
    return framed(request, "workers/practised.html", examples, status=200, paid=paid, **context)


def form_page(
    request: HttpRequest, template: str, fields: list[Field], mark: int = 0
) -> HttpResponse:
    steps = "".join([f'<div class="card step">{field.html}</div>' for field in fields])
    refused = any(field.error for field in fields)
    status = 400 if refused else 200
    return framed(
        request, template, steps, status=status, refused=refused, size=len(fields), mark=mark
    )


def apology(
    request: HttpRequest, message: object, *, paid: bool = False, status: int = 200
) -> HttpResponse:
    return framed(request, "workers/sorry.html", status=status, message=str(message), paid=paid)


# Lessons are constants, and every new worker reads them.
_question_of = cache(attrgetter("question"))
_right_option = cache(attrgetter("right_option"))


@cache
def _explained(lessons: tuple[Lesson, ...], language: str, marks: tuple[bool, ...] = ()) -> str:
    examples = [
        {
            "card": card_of(lesson.question),
            "answer": label_of(lesson.question, lesson.question.options[lesson.right_option]),
            "why": lesson.explanation,
            "right": right,
        }
        for lesson, right in zip_longest(lessons, marks)
    ]
    return render_to_string("workers/examples.html", {"examples": examples})
