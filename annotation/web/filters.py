"""Template filters, available on every page."""

from django import template

from annotation.models.votes import pseudonym
from annotation.selectors.jobs import lacks_runner, worded
from annotation.web.tabs import tabs

register = template.Library()


@register.filter
def percent(fraction: float | None, digits: int = 0) -> str:
    return "–" if fraction is None else f"{fraction:.{digits}%}"


@register.filter
def yen(amount: int) -> str:
    return f"¥{amount:,}"


register.filter(lacks_runner)
problem = register.filter("problem", worded)
register.filter(tabs)
register.filter(pseudonym)
