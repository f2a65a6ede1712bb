"""The first page of every kind of link, and where Start leads from it."""

from time import time
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, VoteSet, Worker
from annotation.models.tokens import new_token
from annotation.selectors.built_in_lessons import Explained
from annotation.selectors.lessons import (
    consent_digest,
    examples_of,
    needs_consent,
    needs_practice,
)
from annotation.selectors.workers import worker_with_key
from annotation.services.voting.practice import record_consent
from annotation.services.voting.sets import NoSet
from annotation.web.cards import Card, card_of
from annotation.web.language import A_YEAR, WORKER_PAGES
from annotation.web.workers.frames import framed

COOKIE = "darega_worker"
ARRIVAL_COOKIE = "darega_arrived"  # when the instructions were opened, to time them with practice

NOT_NOW = _("No questions now")
APOLOGIES: dict[VoteSet | NoSet, tuple[Promise, Promise]] = {
    NoSet.NOT_OPEN: (NOT_NOW, _("This task is not taking answers now. Thank you for coming.")),
    NoSet.NOTHING_LEFT: (
        NOT_NOW,
        _(
            "There are no questions for you at the moment. Some may become free if you come back "
            "later. Thank you for coming."
        ),
    ),
    NoSet.TURNED_AWAY: (
        _("You cannot continue this task"),
        _(
            "Your answers did not pass this task's quality checks, so you will get no more sets. "
            "There is no need to try again later. Any codes you have earned stay valid."
        ),
    ),
    NoSet.LINK_USED: (
        _("This link has been used already."),
        _("If that was you, open it in the same browser to see your code again."),
    ),
}
NOTHING_TO_PAY_FOR = _("There are no questions left for you, so we cannot give you a code. Sorry.")


class Entrance(NamedTuple):
    """A link by which a worker comes, and who they are."""

    campaign: Campaign
    path: str
    key: str | None  # None in a browser that has no cookie yet
    paid: bool = False  # it is a one-use link

    @property
    def worker(self) -> Worker:
        return worker_with_key(self.campaign, self.key) if self.key else Worker()


class Example(NamedTuple):
    """A lesson as it is shown with its answer."""

    card: Card
    answers: tuple[str, ...]
    why: str
    right: bool | None  # in practice, whether the worker's answer was


def example_of(lesson: Explained, right: bool | None = None) -> Example:
    card = card_of(lesson.question)
    answers = tuple(card.choices[tick].label for tick in lesson.ticks)
    return Example(card, answers, str(lesson.explanation), right)


def welcome_page(
    request: HttpRequest,
    entrance: Entrance,
    worker: Worker,
    history: str = "",
    resumes: bool = False,
) -> HttpResponse:
    """The instructions and Start, below the HTML of a returning worker's `history`.

    It reserves nothing, since link previews and scanners fetch it too.
    """
    campaign = entrance.campaign
    asks_consent = not resumes and needs_consent(campaign, worker)
    practises = not resumes and needs_practice(campaign, worker)
    posted = request.method == "POST"
    response = framed(
        request,
        "workers/welcome.html",
        history,
        notice=campaign.notice,
        guideline=campaign.guideline,
        examples=tuple(map(example_of, examples_of(campaign))),
        has_dialogues=campaign.dialogue_share > 0,
        consent_text=campaign.consent_text,
        consent=consent_digest(campaign) if asks_consent else "",
        practises=practises,
        resumes=resumes,
        size=campaign.set_size,
        minutes=campaign.time_limit,
        lacks_cookie=posted and not entrance.key,
        lacks_consent=posted and asks_consent,
    )
    if not request.COOKIES.get(COOKIE):  # before the first click, so a double click is one worker
        _set_cookie(request, response, COOKIE, new_token(), A_YEAR)
    if practises:
        _set_cookie(request, response, ARRIVAL_COOKIE, str(int(time())), 60 * campaign.time_limit)
    return response


def take_consent(request: HttpRequest, campaign_id: int, key: str) -> None:
    """Record the consent that came with Start, if any did."""
    if text_digest := request.POST.get("consent"):
        record_consent(campaign_id=campaign_id, worker_key=key, text_digest=text_digest)


def onward(path: str, outcome: VoteSet | NoSet) -> HttpResponse | None:
    """The redirect from the link at `path` to a set or to practice, if that is the outcome."""
    if isinstance(outcome, VoteSet):
        return redirect("set", outcome.token)
    return HttpResponseRedirect(f"{path}practice/") if outcome == NoSet.NEEDS_PRACTICE else None


def next_page(
    request: HttpRequest, entrance: Entrance, outcome: VoteSet | NoSet, history: str = ""
) -> HttpResponse:
    """Where Start leads: to a set, to what must come before it, or to the reason for none."""
    if redirection := onward(entrance.path, outcome):
        return redirection
    if outcome == NoSet.NEEDS_CONSENT:
        return welcome_page(request, entrance, entrance.worker, history)
    heading, message = APOLOGIES[outcome]
    if entrance.paid and outcome == NoSet.NOTHING_LEFT:
        message = NOTHING_TO_PAY_FOR
    context = {"heading": str(heading), "message": str(message), "paid": entrance.paid}
    return framed(request, "workers/sorry.html", history, status=200, **context)


def _set_cookie(
    request: HttpRequest, response: HttpResponse, name: str, value: str, seconds: int
) -> None:
    secure = request.is_secure()
    response.set_cookie(
        name, value, seconds, path=WORKER_PAGES, secure=secure, httponly=True, samesite="Lax"
    )
