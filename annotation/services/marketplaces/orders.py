"""Making the links that are posted on a marketplace."""

from collections.abc import Callable
from pathlib import Path

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Campaign, Event, Order, Study, sql
from annotation.models.tokens import new_token
from annotation.selectors.orders import budget_left, links_outstanding, links_to_order
from annotation.services.turns import in_turns
from annotation.services.voting import places
from nlp.formats.marketplaces.yahoo import read_template

MOST_LINKS = 100_000
OVER_BUDGET = "over_budget"
LINKS_AT_ONCE = 2000

_ADD_LINK = """
    INSERT INTO annotation_paidlink (campaign_id, order_id, token, participant)
    VALUES (%s, %s, %s, '')"""


def order_links(
    *,
    campaign: Campaign,
    user: User | None = None,
    rows: int | None = None,
    template: tuple[Path, str] | None = None,
    pass_phrase: str = "",
    over_budget: bool = False,
    orders_seen: int | None = None,
    check: Callable[[Order], None] | None = None,
) -> Order:
    """Make `rows` new links, or as many as are still needed; for Yahoo, with its template's file.

    An order past the budget is refused, with the code `over_budget`, unless that is set.
    `orders_seen` is how many orders the caller knows of, so that a form sent twice orders once.
    `check` sees the order before it is saved, and may raise to prevent it.
    """
    _refuse_simulation(campaign)
    campaign = Campaign.objects.get(id=campaign.id)
    order = Order(campaign=campaign, price=campaign.price_per_set, pass_phrase=pass_phrase.strip())
    order.clean_fields(exclude=["template", "size"])
    if template:
        order.template = read_template(*template, order.pass_phrase)._asdict()
    # Sizing it reads the whole campaign, so it is done before the lock is taken.
    known = campaign.orders.count() if orders_seen is None else orders_seen
    order.size = _needed(campaign) if rows is None else rows
    if not 1 <= order.size <= MOST_LINKS:
        message = _("An order holds 1 to %(limit)s links. Give a number of rows in that range.")
        raise ValidationError(message % {"limit": f"{MOST_LINKS:,}"})
    if not over_budget:
        _refuse_past_budget(order)
    if check:
        check(order)
    with places.locked(campaign.id):
        if campaign.orders.count() != known:
            raise ValidationError(_("An order was made just now. Look at it before you add one."))
        order.save()
        details = {"order": order.id, "links": order.size}
        campaign.events.create(user=user, action=Event.Action.ORDERED, details=details)
    _make_links(order)
    return order


def end_order(*, order: Order, ended: bool = True) -> None:
    """Note that an order is no longer posted, so that top-ups stop counting on its links.

    They go on working, since someone may be on the way.
    """
    order.ended = ended
    order.save(update_fields=["ended"])


def set_study(*, campaign: Campaign, id_parameter: str, completion_url: str) -> Study:
    """Create or change the campaign's one link for a site like Prolific."""
    _refuse_simulation(campaign)
    with places.locked(campaign.id):
        study = Study.objects.filter(campaign=campaign).first() or Study(campaign=campaign)
        study.id_parameter, study.completion_url = id_parameter.strip(), completion_url.strip()
        study.full_clean()
        study.save()
    return study


def _make_links(order: Order) -> None:
    """Write the links a few at a time. If that is cut short, the order shrinks to those made."""
    try:
        for rows in in_turns(range(order.size), LINKS_AT_ONCE):
            links = [(order.campaign_id, order.id, new_token()) for _row in rows]
            with transaction.atomic():
                sql.run_each(_ADD_LINK, links)
    except BaseException:
        Order.objects.filter(id=order.id).update(size=order.links.count())
        raise


def _refuse_past_budget(order: Order) -> None:
    left, cost = budget_left(order.campaign), order.size * order.price
    if left is not None and cost > left:
        message = _(
            "These links cost ¥%(cost)s, but ¥%(left)s of the budget is left after the links that "
            "are still out. Workers who come once it is spent get no set. Order fewer, raise the "
            "budget, or confirm this order."
        )
        raise ValidationError(message % {"cost": f"{cost:,}", "left": f"{left:,}"}, OVER_BUDGET)


def _needed(campaign: Campaign) -> int:
    if needed := links_to_order(campaign):
        return needed
    message = _(
        "No more links are needed within the budget; %(count)s are still out. "
        "End an order that is no longer posted, or give a number of rows."
    )
    raise ValidationError(message % {"count": f"{links_outstanding(campaign):,}"})


def _refuse_simulation(campaign: Campaign) -> None:
    if campaign.simulation:
        raise ValidationError(_("A simulation takes no real workers."))
