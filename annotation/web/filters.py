"""Template filters, available on every page."""

from typing import Any

from django import template
from django.utils.translation import gettext

from annotation.models.votes import pseudonym
from annotation.selectors.jobs import lacks_runner
from annotation.web.tabs import tabs
from nlp.problems import Problem

register = template.Library()


@register.filter
def problem(fields: dict[str, Any]) -> str:
    """A stored Problem, in the page's language."""
    stored = Problem(**fields)
    return str(stored._replace(template=gettext(stored.template)))


@register.filter
def percent(fraction: float | None, digits: int = 0) -> str:
    return "–" if fraction is None else f"{fraction:.{digits}%}"


@register.filter
def yen(amount: int) -> str:
    return f"¥{amount:,}"


register.filter(lacks_runner)
register.filter(tabs)
register.filter(pseudonym)
