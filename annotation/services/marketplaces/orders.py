"""Making the links that are posted on a marketplace."""

from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.models import Campaign, Order, PaidLink, Study
from annotation.selectors.orders import links_outstanding, links_to_order
from annotation.services.voting import places
from nlp.formats.marketplaces.yahoo import read_template

MOST_LINKS = 100_000


def order_links(
    *,
    campaign: Campaign,
    rows: int | None = None,
    template: tuple[Path, str] | None = None,
    pass_phrase: str = "",
    orders_seen: int | None = None,
) -> Order:
    """`rows` new links, or as many as are still needed; for Yahoo, with its template's file.

    `orders_seen` is how many orders the caller knows of, so that a form sent twice orders once.
    """
    _refuse_simulation(campaign)
    order = Order(campaign=campaign, pass_phrase=pass_phrase.strip())
    order.clean_fields(exclude=["template", "size", "price"])
    if template:
        order.template = read_template(*template, order.pass_phrase)._asdict()
    with places.locked(campaign.id) as campaign:
        if orders_seen not in (None, campaign.orders.count()):
            raise ValidationError(_("An order was made just now. Look at it before you add one."))
        order.size = _needed(campaign) if rows is None else rows
        if not 1 <= order.size <= MOST_LINKS:
            message = _("An order holds 1 to %(limit)s links. Give a number of rows in that range.")
            raise ValidationError(message % {"limit": f"{MOST_LINKS:,}"})
        order.price = campaign.price_per_set
        order.save()
        PaidLink.objects.bulk_create(
            (PaidLink(campaign_id=campaign.id, order_id=order.id) for _row in range(order.size)),
            batch_size=places.BATCH,
        )
    return order


def end_order(*, order: Order, ended: bool = True) -> None:
    """Its links go on working, since someone may be on the way; top-ups stop counting on them."""
    order.ended = ended
    order.save(update_fields=["ended"])


def set_study(*, campaign: Campaign, id_parameter: str, completion_url: str) -> Study:
    _refuse_simulation(campaign)
    with places.locked(campaign.id):
        study = Study.objects.filter(campaign=campaign).first() or Study(campaign=campaign)
        study.id_parameter, study.completion_url = id_parameter.strip(), completion_url.strip()
        study.full_clean()
        study.save()
    return study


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
