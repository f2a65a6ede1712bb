"""The pages of a campaign's shared link, which any number of workers come by."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from annotation.models import Campaign, VoteSet, Worker
from annotation.selectors.sets import (
    campaign_at,
    finished_sets,
    startable_campaign_id,
    unfinished_sets,
)
from annotation.services.voting.sets import NoSet, refusal_for, start_set
from annotation.web.workers.address import address_of
from annotation.web.workers.entrance import (
    COOKIE,
    Entrance,
    next_page,
    onward,
    take_consent,
    welcome_page,
)
from annotation.web.workers.frames import worker_page
from annotation.web.workers.practice import practice_page

CODES_SHOWN = 10  # until the worker asks for all


@worker_page
def welcome(request: HttpRequest, link: str) -> HttpResponse:
    """The first page, with a returning worker's codes and unfinished sets; and its Start."""
    outcome, key = None, request.COOKIES.get(COOKIE)
    if request.method == "POST" and key and (campaign_id := startable_campaign_id(link)):
        take_consent(request, campaign_id, key)
        outcome = start_set(campaign_id=campaign_id, worker_key=key, address=address_of(request))
        if redirection := onward(request.path, outcome):
            return redirection

    entrance = _entrance(request, campaign_at(link), request.path)
    campaign = entrance.campaign
    if campaign.simulation:
        return next_page(request, entrance, NoSet.NOT_OPEN)
    worker = entrance.worker
    unfinished = unfinished_sets(worker)
    history = _history(request, worker, unfinished)
    resumes = any(not vote_set.paid_link_id for vote_set in unfinished)
    if not resumes and (refusal := outcome or refusal_for(campaign, worker)):
        return next_page(request, entrance, refusal, history)
    return welcome_page(request, entrance, worker, history, resumes)


@worker_page
def practice(request: HttpRequest, link: str) -> HttpResponse:
    path = request.path.removesuffix("practice/")
    return practice_page(request, _entrance(request, campaign_at(link), path))


def _entrance(request: HttpRequest, campaign: Campaign, path: str) -> Entrance:
    return Entrance(campaign, path, request.COOKIES.get(COOKIE))


def _history(request: HttpRequest, worker: Worker, unfinished: list[VoteSet]) -> str:
    """The HTML that lists the worker's unfinished sets and their codes."""
    count = None if request.GET.get("codes") == "all" else CODES_SHOWN
    finished = finished_sets(worker, count)
    if not (finished or unfinished):
        return ""
    context = {"unfinished": unfinished, "finished": finished, "has_more": len(finished) == count}
    return render_to_string("workers/history.html", context)
