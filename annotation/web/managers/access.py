"""The permission check that every page of a campaign goes through."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from annotation.models import Campaign, Role
from annotation.selectors.accounts import admit, may_create_campaigns

View = Callable[..., HttpResponseBase]


class UserRequest(HttpRequest):
    """A request that has passed the login, and in a campaign's page `campaign_page` too."""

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
    @wraps(view)
    def guarded(request: UserRequest) -> HttpResponseBase:
        if not may_create_campaigns(request.user):
            raise PermissionDenied
        return view(request)

    return guarded


def back(request: HttpRequest, anchor: str = "") -> HttpResponseBase:
    """To the page whose button was pressed."""
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, request.get_host()):
        return redirect("campaigns")
    return redirect(f"{page}#{anchor}" if anchor else page)


def page_of(request: HttpRequest, rows: QuerySet[Any], size: int = 20) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))
