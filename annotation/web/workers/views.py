"""From the campaign's link to the completion code."""

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse

from annotation.models import Campaign
from annotation.selectors.sets import campaign_at, campaign_link_of, questions_of, set_at
from annotation.services.assigning import NoSet, start_set
from annotation.services.voting import submit_set
from annotation.web.workers import steps
from annotation.web.workers.address import address_of
from annotation.web.workers.answers import read_form


@steps.worker_page
def welcome(request: HttpRequest, link: str) -> HttpResponse:
    campaign = campaign_at(link)
    if campaign.state != Campaign.State.OPEN or campaign.simulation:
        return steps.next_page(request, NoSet.NOT_OPEN, request.path)
    key = request.COOKIES.get(steps.COOKIE)
    if request.method == "POST" and key:
        outcome = start_set(campaign_id=campaign.id, worker_key=key, address=address_of(request))
        return steps.next_page(request, outcome, request.path)
    return steps.welcome_page(request, campaign)


@steps.worker_page
def practice(request: HttpRequest, link: str) -> HttpResponse:
    campaign = campaign_at(link)
    key = request.COOKIES.get(steps.COOKIE)
    return steps.practice_page(request, campaign, key, reverse("welcome", args=[link]))


@steps.worker_page
def answer_set(request: HttpRequest, token: str) -> HttpResponse:
    vote_set = set_at(token)
    if vote_set.code:
        if request.method == "POST":
            return HttpResponseRedirect(request.path)
        page = "workers/paid.html" if vote_set.paid_link_id else "workers/done.html"
        return render(request, page, {"set": vote_set, "link": campaign_link_of(vote_set)})
    fields = read_form(questions_of(vote_set), request.POST if request.method == "POST" else None)
    refused = any(field.error for field in fields)
    if request.method == "POST" and not refused:
        submit_set(vote_set=vote_set, answers=[field.answer for field in fields])
        return HttpResponseRedirect(request.path)
    context = {"fields": fields, "refused": refused}
    return render(request, "workers/set.html", context, status=400 if refused else 200)
