"""Coming from a marketplace. These pages never show the campaign's own link."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import PaidLink, Study
from annotation.selectors.orders import participant_link
from annotation.selectors.sets import paid_link_at
from annotation.services.marketplaces.paid_links import (
    admit_participant,
    standing_outcome,
    start_paid_set,
)
from annotation.web.workers import steps
from annotation.web.workers.address import address_of

PARTICIPANT = re.compile(r"[\w.@+=-]{1,100}", re.ASCII)  # a placeholder left unfilled is not one
NO_PARTICIPANT = _("This link lacks your participant id. Open it from the site that sent you here.")


@steps.worker_page
def paid_link(request: HttpRequest, token: str) -> HttpResponse:
    return _enter(request, paid_link_at(token))


@steps.worker_page
def practice(request: HttpRequest, token: str) -> HttpResponse:
    link = paid_link_at(token)
    key = _worker_key(request, link)
    return steps.practice_page(request, link.campaign, key, _entrance(link), paid=True)


@steps.worker_page
def study(request: HttpRequest, link: str) -> HttpResponse:
    """From Start on, the participant's own link takes the place of their id in the address."""
    study = get_object_or_404(Study, link=link)
    participant = request.GET.get(study.id_parameter, "").strip()
    if not PARTICIPANT.fullmatch(participant):
        return steps.apology(request, NO_PARTICIPANT, status=400)
    if request.method == "POST":
        return _enter(request, admit_participant(study=study, participant=participant))
    if own := participant_link(study, participant):
        return redirect(_entrance(own))
    return steps.welcome_page(request, study.campaign)


def _enter(request: HttpRequest, link: PaidLink) -> HttpResponse:
    key = _worker_key(request, link)
    if request.method == "POST" and key:
        outcome = start_paid_set(link=link, worker_key=key, address=address_of(request))
    elif standing := standing_outcome(link.campaign, link, key or ""):
        outcome = standing
    else:
        return steps.welcome_page(request, link.campaign)
    return steps.next_page(request, outcome, _entrance(link), paid=True)


def _worker_key(request: HttpRequest, link: PaidLink) -> str | None:
    """A participant is one worker in every browser."""
    return link.token if link.participant else request.COOKIES.get(steps.COOKIE)


def _entrance(link: PaidLink) -> str:
    return reverse("paid-link", args=[link.token])
