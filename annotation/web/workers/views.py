"""From the campaign's link to the completion code."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import escape

from annotation.models import Campaign, VoteSet
from annotation.selectors.sets import (
    campaign_at,
    campaign_link_of,
    questions_of,
    set_at,
    way_back_from,
)
from annotation.services.voting.answers import submit_set
from annotation.services.voting.sets import NoSet, start_set
from annotation.web.workers import steps
from annotation.web.workers.address import address_of
from annotation.web.workers.answers import read_form
from annotation.web.workers.frames import framed


@steps.worker_page
def welcome(request: HttpRequest, link: str) -> HttpResponse:
    campaign = campaign_at(link)
    key, is_open = request.COOKIES.get(steps.COOKIE), campaign.state == Campaign.State.OPEN
    if campaign.simulation or not (is_open or key):
        return steps.next_page(request, NoSet.NOT_OPEN, request.path)
    if key and (request.method == "POST" or not is_open):  # in a pause, only a set in hand is given
        outcome = start_set(campaign_id=campaign.id, worker_key=key, address=address_of(request))
        return steps.next_page(request, outcome, request.path)
    return steps.welcome_page(request, campaign)


@steps.worker_page
def practice(request: HttpRequest, link: str) -> HttpResponse:
    campaign = campaign_at(link)
    key = request.COOKIES.get(steps.COOKIE)
    return steps.practice_page(request, campaign, key, request.path.removesuffix("practice/"))


@steps.worker_page
def answer_set(request: HttpRequest, token: str) -> HttpResponse:
    vote_set = set_at(token)
    if vote_set.code:
        if request.method == "POST":
            return HttpResponseRedirect(request.path)
        return _code_page(request, vote_set)
    fields = read_form(questions_of(vote_set), request.POST if request.method == "POST" else None)
    if request.method == "POST" and not any(field.error for field in fields):
        submit_set(vote_set=vote_set, answers=[field.answer for field in fields])
        return HttpResponseRedirect(request.path)
    return steps.form_page(request, "workers/set.html", fields)


def _code_page(request: HttpRequest, vote_set: VoteSet) -> HttpResponse:
    code = escape(vote_set.code)
    if not vote_set.paid_link_id:
        return framed(request, "workers/done.html", code, link=campaign_link_of(vote_set))
    back_to, pass_phrase = way_back_from(vote_set)
    empty = not vote_set.question_ids
    return framed(
        request, "workers/paid.html", code, back_to=back_to, pass_phrase=pass_phrase, empty=empty
    )
