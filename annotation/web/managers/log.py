"""The Log page: who changed what in a campaign."""

from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Role
from annotation.web.cards import FIXED_LABELS
from annotation.web.managers import search
from annotation.web.managers.access import UserRequest, campaign_page, page_of

# What each key of an event's details is called, and then what some of their values are.
NAMES = {
    **{field.name: field.verbose_name for field in Campaign._meta.fields},
    **search.NAMES,
    "state": _("State"),
    "role": _("Role"),
    "member": _("Member"),
    "worker": _("Worker"),
    "release": _("Release"),
    "licence": _("licence"),
    "result_file": _("Result file"),
    "model": _("Model"),
    "rows": _("Rows"),
    "order": _("Order"),
    "links": _("Number of links"),
    "note": _("who it is for"),
    "files": _("Files"),
    "document": _("Document"),
    "question": _("Question"),
    "questions": _("Questions"),
    "answer": _("Answer"),
    "earlier_reviewer": _("Earlier reviewer"),
}
LABELS: dict[str, dict[Any, Any]] = {
    "state": dict(Campaign.State.choices),
    "rule": dict(Campaign.Rule.choices),
    "role": dict(Role.choices),
    "answer": FIXED_LABELS,
}


@campaign_page()
def log(request: UserRequest, campaign: Campaign) -> HttpResponseBase:
    page = page_of(request, campaign.events.select_related("user").order_by("-id"), size=50)
    rows = [(event, worded_details(event.details)) for event in page]
    return render(request, "managers/log.html", {"page": page, "rows": rows})


def worded_details(details: dict[str, Any]) -> list[tuple[object, list[object]]]:
    """Each detail's name, with its value, or its values before and after."""
    worded: list[tuple[object, list[object]]] = []
    for key, value in details.items():
        values = value if isinstance(value, list) else [value]
        worded.append((NAMES.get(key, key), [_worded(key, value) for value in values]))
    return worded


def _worded(key: str, value: Any) -> object:
    if isinstance(value, bool):
        return _("on") if value else _("off")
    if isinstance(value, list):
        return " ".join(str(_worded(key, part)) for part in value)
    return "–" if value in (None, "") else LABELS.get(key, {}).get(str(value), value)
