"""The practice that comes before a worker's first set, and its marked answers."""

from time import time

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import escape

from annotation.models.tokens import digest
from annotation.selectors.lessons import needs_consent, practice_of
from annotation.services.voting.practice import record_practice
from annotation.web.workers.answers import read_form
from annotation.web.workers.entrance import ARRIVAL_COOKIE, Entrance, example_of
from annotation.web.workers.frames import framed
from annotation.web.workers.sets import form_page


def practice_page(request: HttpRequest, entrance: Entrance) -> HttpResponse:
    """Show the practice questions, or mark the answers to them."""
    campaign, key = entrance.campaign, entrance.key
    lessons = practice_of(campaign)
    if not key or not lessons or campaign.simulation:
        return redirect(entrance.path)
    if campaign.consent_text and needs_consent(campaign, entrance.worker):
        return redirect(entrance.path)

    # A manager may change the practice while a worker has it open. They then begin it again.
    questions = [lesson.question for lesson in lessons]
    edition = digest(str([(q.excerpt, q.start, q.case) for q in questions]))[:16]
    is_answer = request.method == "POST" and request.POST.get("edition", edition) == edition
    fields = read_form(questions, request.POST if is_answer else None)
    if not is_answer or any(field.error for field in fields):
        mark = min(campaign.pass_mark, len(lessons))
        return form_page(
            request, "workers/practice.html", campaign.guideline, fields, mark=mark, edition=edition
        )

    marked = tuple(
        example_of(lesson, right=lesson.is_passed_by(field.answer.ticks))
        for lesson, field in zip(lessons, fields, strict=True)
    )
    score = sum(bool(example.right) for example in marked)
    seconds = _seconds_since_arrival(request, limit=60 * campaign.time_limit)
    passed = record_practice(campaign=campaign, worker_key=key, score=score, seconds=seconds)
    return framed(
        request,
        "workers/practised.html",
        escape(entrance.path),
        examples=marked,
        score=score,
        passed=passed,
        paid=entrance.paid,
    )


def _seconds_since_arrival(request: HttpRequest, limit: int) -> int | None:
    """The time since the worker opened the instructions, unless they went away in between."""
    try:
        seconds = int(time()) - int(request.COOKIES.get(ARRIVAL_COOKIE, ""))
    except ValueError:
        return None
    return seconds if 0 <= seconds <= limit else None
