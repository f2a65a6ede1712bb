"""Taking a campaign to a marketplace: the checklist, orders of links, and a study's link."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from django.core.exceptions import ValidationError

from annotation.cli.campaign import results
from annotation.cli.campaign.shell import Name, campaign_named, say
from annotation.models import Campaign, Order
from annotation.selectors import orders
from annotation.selectors.launch import launch_checks
from annotation.services.marketplaces.orders import OVER_BUDGET, end_order, order_links, set_study

app = typer.Typer()
app.add_typer(results.app)

Rows = Annotated[
    int | None, typer.Option(help="New links to make. By default, as many as are still needed.")
]
TaskFile = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write here. Several files are numbered: NAME-1.tsv…"),
]
OverBudget = Annotated[
    bool, typer.Option("--yes", "--over-budget", help="Order even what exceeds the budget.")
]
OrderNumber = Annotated[int, typer.Argument(help="As `darega campaign orders` lists it.")]


@app.command()
def checklist(name: Name) -> None:
    """Check the campaign and its address before money is spent. Exits with 1 if a check fails."""
    checks = launch_checks(campaign_named(name))
    for check in checks:
        print(f"ok    {check.title}" if check.passed else f"FAIL  {check.title}. {check.remedy}")
    raise typer.Exit(0 if all(check.passed for check in checks) else 1)


@app.command()
def yahoo_tasks(
    name: Name,
    template: Annotated[Path, typer.Argument(help="The template that Yahoo gave you.")],
    rows: Rows = None,
    pass_phrase: Annotated[
        str, typer.Option(help="Shown beside every code, and asked for in a check question.")
    ] = "",
    over_budget: OverBudget = False,
    output: TaskFile = None,
) -> None:
    """Print Yahoo's task file, with a new one-use link in each row."""
    _order(
        output,
        campaign=campaign_named(name),
        rows=rows,
        template=(template, template.name),
        pass_phrase=pass_phrase,
        over_budget=over_budget,
    )


@app.command()
def links(
    name: Name, rows: Rows = None, over_budget: OverBudget = False, output: TaskFile = None
) -> None:
    """Print a CSV of new one-use links, for CrowdWorks or Lancers."""
    campaign = campaign_named(name)
    _order(output, campaign=campaign, rows=rows, over_budget=over_budget)
    for site, text in orders.task_texts(campaign).items():
        say(f"\nTask text for {site}:\n{text}")


@app.command("orders")
def list_orders(name: Name) -> None:
    """Print each order's number, links, links used, and whether it has ended."""
    for order in orders.orders_of(campaign_named(name)).reverse():
        print(order.id, order.size, order.used, "ended" if order.ended else "out", sep="\t")


@app.command()
def order_file(name: Name, number: OrderNumber, output: TaskFile = None) -> None:
    """Print an order's file again, with the same links."""
    order = _order_numbered(name, number)
    _check_output(order, output)
    _deliver(order, output)


@app.command("end-order")
def mark_ended(name: Name, number: OrderNumber) -> None:
    """Note that an order is no longer posted, so that the next makes up for its unused links."""
    end_order(order=_order_numbered(name, number))


@app.command()
def study(
    name: Name,
    completion_url: Annotated[str, typer.Argument(help="Where participants go when they finish.")],
    id_parameter: Annotated[str, typer.Option(help="Holds the participant's id.")] = "PROLIFIC_PID",
) -> None:
    """Print the link for Prolific, or a site like it."""
    campaign = campaign_named(name)
    saved = set_study(campaign=campaign, id_parameter=id_parameter, completion_url=completion_url)
    _warn(campaign)
    print(orders.study_link(saved))


def _order(output: Path | None, **wanted: Any) -> None:
    """Make an order and write its files, unless they could not be written."""
    try:
        order = order_links(**wanted, check=partial(_check_output, output=output))
    except ValidationError as refusal:
        if getattr(refusal, "code", None) != OVER_BUDGET:
            raise
        sys.exit(f"Error: {refusal.message} To confirm it, add --yes.")
    _deliver(order, output)


def _order_numbered(name: str, number: int) -> Order:
    order = campaign_named(name).orders.filter(id=number).first()
    if order is None:
        sys.exit(f"Error: there is no order {number}. `darega campaign orders` shows all.")
    return order


def _check_output(order: Order, output: Path | None) -> None:
    """Stop if the order's files cannot be written, so that no unsent links are counted on."""
    count = orders.file_count(order)
    if output is None and count > 1:
        sys.exit(f"Error: Yahoo's limits make this {count} files. Name them with --output.")
    if output and (output.is_dir() or not output.parent.is_dir()):
        sys.exit(f"Error: {output} cannot be written. Name a file in a folder that exists.")


def _deliver(order: Order, output: Path | None) -> None:
    _warn(order.campaign)
    count = orders.file_count(order)
    for part in range(1, count + 1):
        if output is None:
            sys.stdout.buffer.write(orders.order_file(order, part))
            sys.stdout.flush()
        else:
            path = output if count == 1 else output.with_stem(f"{output.stem}-{part}")
            path.write_bytes(orders.order_file(order, part))
            say(f"Wrote {path}")
    say(
        f"Order {order.id} has {order.size} links at {order.price} yen. "
        f"Links out in all: {orders.links_outstanding(order.campaign)}."
    )


def _warn(campaign: Campaign) -> None:
    for check in launch_checks(campaign):
        if not check.passed:
            say(f"Warning: {check.remedy}")
