"""Orders of one-use links: how many more are needed, and their files."""

from math import ceil
from typing import Any

from django.db.models import Count, Q, QuerySet

from annotation.models import Campaign, Order, PaidLink, Study
from annotation.selectors.links import link_to
from annotation.selectors.progress import progress_of
from nlp.formats.marketplaces import yahoo
from nlp.formats.tables.csv_export import csv_chunks

LINK_COLUMN = "url"
_PLACEHOLDERS = {"CrowdWorks": "##1##", "Lancers": f"{{${LINK_COLUMN}}}"}


def orders_of(campaign: Campaign) -> QuerySet[Any]:
    """Its orders, newest first, each with the number of its links that are `used`."""
    used = Count("links", filter=Q(links__sets__code__isnull=False), distinct=True)
    return campaign.orders.annotate(used=used).order_by("-id")


def links_outstanding(campaign: Campaign) -> int:
    """How many links may still bring a worker."""
    return sum(order.size - order.used for order in orders_of(campaign).filter(ended=False))


def budget_left(campaign: Campaign) -> int | None:
    """The yen that are neither spent nor promised to a link that is out. None with no budget."""
    if campaign.budget is None:
        return None
    posted = orders_of(campaign).filter(ended=False)
    promised = sum((order.size - order.used) * order.price for order in posted)
    return max(0, campaign.budget - campaign.spent - int(promised))


def links_to_order(campaign: Campaign) -> int:
    """How many sets are needed that the budget covers and that no link is out for."""
    if campaign.state == Campaign.State.CLOSED:
        return 0
    sets = max(0, progress_of(campaign).sets_needed - links_outstanding(campaign))
    left = budget_left(campaign)
    if left is None or not campaign.price_per_set:
        return sets
    return min(sets, left // campaign.price_per_set)


def file_count(order: Order) -> int:
    """How many task files the order takes, within Yahoo's limits."""
    if order.template is None:
        return 1
    return ceil(order.size / yahoo.Template(**order.template).tasks_per_file)


def file_names(order: Order) -> list[str]:
    stem = f"darega-order-{order.id}"
    if order.template is None:
        return [f"{stem}.csv"]
    return [f"{stem}-{part}.tsv" for part in range(1, file_count(order) + 1)]


def order_file(order: Order, part: int) -> bytes:
    """The task file with this number, from 1. Its links have the site's present address."""
    links = order.links.order_by("id").values_list("id", "token")
    # Working out each link's address afresh would take most of the time.
    before, _, after = link_to("paid-link", "TOKEN").rpartition("TOKEN")
    if order.template is None:  # no BOM, since Lancers takes only letters and digits in a header
        rows = ([before + token + after] for _, token in links)
        return "".join(csv_chunks([LINK_COLUMN], rows)).encode()
    template = yahoo.Template(**order.template)
    links = links[(part - 1) * template.tasks_per_file : part * template.tasks_per_file]
    return yahoo.task_file(template, ((pk, before + token + after) for pk, token in links))


def task_texts(campaign: Campaign) -> dict[str, str]:
    """What to paste into each site's task, which fills in the link from the CSV."""
    size = f"最大{campaign.set_size}問、制限時間は{campaign.time_limit}分です。"
    return {
        site: f"{yahoo.OPEN_THE_LINK}{size}\n{placeholder}\n{yahoo.PASTE_THE_CODE}"
        for site, placeholder in _PLACEHOLDERS.items()
    }


def study_link(study: Study) -> str:
    """The link to give the site, ending in Prolific's placeholder for the id."""
    return f"{link_to('study', study.link)}?{study.id_parameter}={{{{%PROLIFIC_PID%}}}}"


def participant_link(study: Study, participant: str) -> PaidLink | None:
    return study.campaign.paid_links.filter(order=None, participant=participant).first()
