"""The pages of one-use links and of a study. They never show the campaign's shared link."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import PaidLink, Study, Worker
from annotation.selectors.orders import participant_link
from annotation.selectors.sets import paid_link_at, sets_of_link
from annotation.services.marketplaces.paid_links import admit_participant, start_paid_set
from annotation.services.voting.sets import NoSet, refusal_for
from annotation.web.workers.address import address_of
from annotation.web.workers.entrance import (
    COOKIE,
    NOT_NOW,
    Entrance,
    next_page,
    take_consent,
    welcome_page,
)
from annotation.web.workers.frames import framed, worker_page
from annotation.web.workers.practice import practice_page

PARTICIPANT = re.compile(r"[\w.@+=-]{1,100}", re.ASCII)  # a placeholder left unfilled is not one
NO_PARTICIPANT = _("This link lacks your participant id. Open it from the site that sent you here.")


@worker_page
def paid_link(request: HttpRequest, token: str) -> HttpResponse:
    return _enter(request, paid_link_at(token))


@worker_page
def practice(request: HttpRequest, token: str) -> HttpResponse:
    return practice_page(request, _entrance(request, paid_link_at(token)))


@worker_page
def study(request: HttpRequest, link: str) -> HttpResponse:
    """A study's first page. From Start on, the participant has a one-use link of their own."""
    study = get_object_or_404(Study, link=link)
    participant = request.GET.get(study.id_parameter, "").strip()
    if not PARTICIPANT.fullmatch(participant):
        context = {"heading": str(NOT_NOW), "message": str(NO_PARTICIPANT)}
        return framed(request, "workers/sorry.html", "", status=400, **context)
    if request.method == "POST":
        return _enter(request, admit_participant(study=study, participant=participant))
    if own := participant_link(study, participant):
        return redirect("paid-link", own.token)
    return _first_page(request, Entrance(study.campaign, request.path, None, paid=True), Worker())


def _enter(request: HttpRequest, link: PaidLink) -> HttpResponse:
    """Start, or for someone who has started before, go back to their set or its code."""
    entrance = _entrance(request, link)
    if request.method == "POST" and entrance.key:
        take_consent(request, link.campaign_id, entrance.key)
        return _start(request, link, entrance, entrance.key)
    worker, sets = entrance.worker, sets_of_link(link.id)
    if entrance.key and any(vote_set.worker_id == worker.id for vote_set in sets):
        return _start(request, link, entrance, entrance.key)
    if any(vote_set.code for vote_set in sets):
        return next_page(request, entrance, NoSet.LINK_USED)
    return _first_page(request, entrance, worker)


def _start(request: HttpRequest, link: PaidLink, entrance: Entrance, key: str) -> HttpResponse:
    outcome = start_paid_set(link=link, worker_key=key, address=address_of(request))
    return next_page(request, entrance, outcome)


def _first_page(request: HttpRequest, entrance: Entrance, worker: Worker) -> HttpResponse:
    if refusal := refusal_for(entrance.campaign, worker):
        return next_page(request, entrance, refusal)
    return welcome_page(request, entrance, worker)


def _entrance(request: HttpRequest, link: PaidLink) -> Entrance:
    """A study's participant is one worker in every browser."""
    key = link.token if link.participant else request.COOKIES.get(COOKIE)
    return Entrance(link.campaign, reverse("paid-link", args=[link.token]), key, paid=True)
