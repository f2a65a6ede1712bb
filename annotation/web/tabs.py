"""A campaign's pages, grouped by the stage of the work."""

from django.urls import resolve, reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from annotation.models import Role

Tabs = dict[str, object]  # each page's title

STAGES: list[tuple[object, Tabs]] = [
    ("", {"overview": _("Overview")}),
    (
        pgettext_lazy("stage", "Prepare"),
        {"texts": _("Texts"), "questions": _("Questions"), "instructions": _("Instructions")},
    ),
    (pgettext_lazy("stage", "Collect"), {"marketplace": _("Marketplace"), "workers": _("Workers")}),
    (
        pgettext_lazy("stage", "Decide"),
        {"results": _("Results"), "quality": _("Quality"), "reviews": _("Review")},
    ),
    (pgettext_lazy("stage", "Use"), {"releases": _("Releases"), "models": _("Models")}),
    (
        pgettext_lazy("stage", "Manage"),
        {
            "settings": _("Settings"),
            "people": _("People"),
            "personal-data": _("Personal data"),
            "log": _("Log"),
        },
    ),
]


def tabs(role: Role) -> list[tuple[object, Tabs]]:
    """Each stage with those of its pages that admit the role."""
    return [
        (stage, admitted)
        for stage, pages in STAGES
        if (admitted := {page: title for page, title in pages.items() if _admits(page, role)})
    ]


def home_of(campaign_id: int, role: Role) -> str:
    """The address of the role's first tab."""
    _stage, pages = tabs(role)[0]
    return reverse(next(iter(pages)), args=[campaign_id])


def _admits(page: str, role: Role) -> bool:
    return role in resolve(reverse(page, args=[0])).func.roles  # type: ignore[attr-defined]
