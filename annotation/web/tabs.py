"""A campaign's pages, in the order of its tabs."""

from django.urls import resolve, reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation.models import Role

TABS = (
    ("overview", _("Overview")),
    ("texts", _("Texts")),
    ("questions", _("Questions")),
    ("marketplace", _("Marketplace")),
    ("results", _("Results")),
    ("quality", _("Quality")),
    ("workers", _("Workers")),
    ("reviews", _("Review")),
    ("releases", _("Releases")),
    ("models", _("Models")),
    ("people", _("People")),
    ("log", _("Log")),
    ("settings", _("Settings")),
)


def tabs(role: Role) -> list[tuple[str, Promise]]:
    """Those whose page admits the role."""
    return [
        (page, title)
        for page, title in TABS
        if role in resolve(reverse(page, args=[0])).func.roles  # type: ignore[attr-defined]
    ]


def home_of(campaign_id: int, role: Role) -> str:
    """The address of the role's first tab."""
    return reverse(tabs(role)[0][0], args=[campaign_id])
