"""A set's page: its questions until they are sent, and then the completion code."""

from collections.abc import Hashable

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import escape

from annotation.models import VoteSet
from annotation.selectors.posed import posed_in
from annotation.selectors.sets import set_at, way_back_from
from annotation.services.voting.answers import submit_set
from annotation.services.voting.sets import mark_shown
from annotation.web.workers.answers import Field, read_form
from annotation.web.workers.frames import framed, worker_page


@worker_page
def answer_set(request: HttpRequest, token: str) -> HttpResponse:
    """Show the set, take its answers, or show the code that they earned."""
    vote_set, shared_link, guideline = set_at(token)
    posted = request.method == "POST"
    if vote_set.code:
        if posted:
            return HttpResponseRedirect(request.path)
        return _code_page(request, vote_set, shared_link)
    fields = read_form(posed_in(vote_set), request.POST if posted else None)
    if posted and not any(field.error for field in fields):
        submit_set(vote_set=vote_set, answers=[field.answer for field in fields])
        return HttpResponseRedirect(request.path)
    mark_shown(vote_set=vote_set)
    return form_page(request, "workers/set.html", guideline, fields)


def form_page(
    request: HttpRequest,
    template: str,
    guideline: str,
    fields: list[Field],
    **context: Hashable,
) -> HttpResponse:
    """The page of a set or of the practice. It names the questions that need another look."""
    refused = tuple(
        (position, field.name, field.error)
        for position, field in enumerate(fields, 1)
        if field.error
    )
    steps = "".join(
        f'<div class="card step"><p class="number">{position} / {len(fields)}</p>{field.html}</div>'
        for position, field in enumerate(fields, 1)
    )
    context |= {"refused": refused, "size": len(fields), "guideline": guideline}
    return framed(request, template, steps, status=400 if refused else 200, **context)


def _code_page(request: HttpRequest, vote_set: VoteSet, shared_link: str) -> HttpResponse:
    code = escape(vote_set.code)
    if not vote_set.paid_link_id:
        return framed(request, "workers/done.html", code, link=shared_link)
    back_to, pass_phrase = way_back_from(vote_set)
    return framed(request, "workers/paid.html", code, back_to=back_to, pass_phrase=pass_phrase)
