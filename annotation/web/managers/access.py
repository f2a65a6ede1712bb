"""The permission check that every page of a campaign goes through."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.models import Campaign, Role
from annotation.selectors.accounts import admit, may_create_campaigns

View = Callable[..., HttpResponseBase]


class UserRequest(HttpRequest):
    """A logged-in user's request. `campaign_page` adds the campaign and the user's role in it."""

    user: User
    campaign: Campaign
    role: Role


def campaign_page(*other_roles: Role) -> Callable[[View], View]:
    """Admit the campaign's managers and `other_roles`, and show a service's refusal as a message.

    To anyone outside the campaign, it does not exist.
    """

    roles = (Role.MANAGER, *other_roles)

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: UserRequest, campaign_id: int, **arguments: Any) -> HttpResponseBase:
            request.campaign, request.role = admit(request.user, campaign_id, roles)
            try:
                return view(request, request.campaign, **arguments)
            except ValidationError as refusal:
                messages.error(request, " ".join(refusal.messages))
                return back(request)

        guarded.roles = roles  # type: ignore[attr-defined]
        return guarded

    return decorate


def creates_campaigns(view: View) -> View:
    """Admit only those who may create a campaign."""

    @wraps(view)
    def guarded(request: UserRequest) -> HttpResponseBase:
        if not may_create_campaigns(request.user):
            raise PermissionDenied
        return view(request)

    return guarded


def back(request: HttpRequest, anchor: str = "") -> HttpResponseBase:
    """Redirect to the page whose button was pressed."""
    page = referring_page(request) or reverse("campaigns")
    return HttpResponseRedirect(f"{page}#{anchor}" if anchor else page)


def referring_page(request: HttpRequest) -> str | None:
    return on_this_site(request, request.headers.get("Referer"))


def on_this_site(request: HttpRequest, address: str | None) -> str | None:
    """The address, if it is safe to send the user there."""
    return address if url_has_allowed_host_and_scheme(address, request.get_host()) else None


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 20) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))
