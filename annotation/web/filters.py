"""Template filters, available on every page."""

from datetime import timedelta

from django import template

from annotation.models.votes import pseudonym
from annotation.selectors.jobs import lacks_runner, worded
from annotation.selectors.questions import question_name
from annotation.selectors.training import can_train
from annotation.web.commands import darega_command, runner_command, training_command
from annotation.web.tabs import tabs

register = template.Library()


@register.filter
def percent(fraction: float | None, digits: int = 0) -> str:
    return "–" if fraction is None else f"{fraction:.{digits}%}"


@register.filter
def score(fraction: float | None) -> str:
    return "–" if fraction is None else f"{fraction:.3f}"


@register.filter
def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds or 0)))


@register.filter
def yen(amount: int) -> str:
    return f"¥{amount:,}"


register.filter(lacks_runner)
register.filter("problem", worded)
register.filter(tabs)
register.filter(pseudonym)
register.filter(question_name)
register.filter(runner_command)
register.simple_tag(can_train)
register.simple_tag(darega_command)
register.simple_tag(training_command)
