"""A set's page: its questions until they are sent, and then the completion code."""

from collections.abc import Hashable

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import escape

from annotation.models import Campaign, VoteSet
from annotation.selectors.sets import load_layouts, questions_of, set_at, way_back_from
from annotation.services.voting.answers import submit_set
from annotation.services.voting.sets import mark_shown
from annotation.web.workers.answers import Field, read_form
from annotation.web.workers.frames import framed, worker_page


@worker_page
def answer_set(request: HttpRequest, token: str) -> HttpResponse:
    vote_set, posted = set_at(token), request.method == "POST"
    if vote_set.code:
        return HttpResponseRedirect(request.path) if posted else _code_page(request, vote_set)
    questions = questions_of(vote_set)
    fields = read_form(questions, request.POST if posted else None)
    if posted and not any(field.error for field in fields):
        submit_set(vote_set=vote_set, answers=[field.answer for field in fields])
        return HttpResponseRedirect(request.path)
    mark_shown(vote_set=vote_set)
    load_layouts(questions)
    return form_page(request, "workers/set.html", vote_set.campaign, fields)


def form_page(
    request: HttpRequest,
    template: str,
    campaign: Campaign,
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
    context |= {"refused": refused, "size": len(fields), "guideline": campaign.guideline}
    return framed(request, template, steps, status=400 if refused else 200, **context)


def _code_page(request: HttpRequest, vote_set: VoteSet) -> HttpResponse:
    code = escape(vote_set.code)
    if not vote_set.paid_link_id:
        return framed(request, "workers/done.html", code, link=vote_set.campaign.link)
    back_to, pass_phrase = way_back_from(vote_set)
    return framed(request, "workers/paid.html", code, back_to=back_to, pass_phrase=pass_phrase)
