"""Who changed what in a campaign."""

from collections.abc import Iterator
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Event, Role
from annotation.web.managers.access import UserRequest, campaign_page, page_of

NAMES = {field.name: field.verbose_name for field in Campaign._meta.fields} | {
    "state": _("State"),
    "role": _("Role"),
    "member": _("Member"),
    "worker": _("Worker"),
    "release": _("Release"),
    "licence": _("licence"),
    "result_file": _("Result file"),
    "model": _("Model"),
    "rows": _("Rows"),
    "note": _("who it is for"),
}
LABELS = {
    "state": dict(Campaign.State.choices),
    "rule": dict(Campaign.Rule.choices),
    "role": dict(Role.choices),
}


@campaign_page()
def log(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    page = page_of(request, campaign.events.select_related("user").order_by("-id"), size=50)
    rows = [(event, list(_details(event))) for event in page]
    return render(request, "managers/log.html", {"page": page, "rows": rows})


def _details(event: Event) -> Iterator[tuple[object, list[object]]]:
    """Each detail's name, with its value, or its values before and after."""
    for key, value in event.details.items():
        values = value if isinstance(value, list) else [value]
        yield NAMES.get(key, key), [_worded(key, value) for value in values]


def _worded(key: str, value: Any) -> object:
    if isinstance(value, bool):
        return _("on") if value else _("off")
    if isinstance(value, list):
        return " ".join(map(str, value))
    return "–" if value in (None, "") else LABELS.get(key, {}).get(str(value), value)
