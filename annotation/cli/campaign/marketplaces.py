"""Taking a campaign to a marketplace and back."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from django.db import transaction

from annotation.cli.campaign.shell import Name, Output, campaign_named, say, write
from annotation.models import Campaign, Order
from annotation.selectors import orders, payouts
from annotation.selectors.launch import launch_checks
from annotation.services.marketplaces import orders as ordering
from annotation.services.marketplaces import results as reconciling

app = typer.Typer()

Rows = Annotated[
    int | None, typer.Option(help="New links to make. By default, as many as are still needed.")
]
TaskFile = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write here. Several files are numbered: NAME-1.tsv…"),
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
    output: TaskFile = None,
) -> None:
    """Print Yahoo's task file, with a new one-use link in each row."""
    campaign = campaign_named(name)
    with transaction.atomic():
        order = ordering.order_links(
            campaign=campaign,
            rows=rows,
            template=(template, template.name),
            pass_phrase=pass_phrase,
        )
        _check_output(order, output)
    _deliver(order, output)


@app.command()
def links(name: Name, rows: Rows = None, output: TaskFile = None) -> None:
    """Print a CSV of new one-use links, for CrowdWorks or Lancers."""
    campaign = campaign_named(name)
    with transaction.atomic():
        order = ordering.order_links(campaign=campaign, rows=rows)
        _check_output(order, output)
    _deliver(order, output)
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


@app.command()
def end_order(name: Name, number: OrderNumber) -> None:
    """Note that an order is no longer posted, so that the next makes up for its unused links."""
    ordering.end_order(order=_order_numbered(name, number))


@app.command()
def study(
    name: Name,
    completion_url: Annotated[str, typer.Argument(help="Where participants go when they finish.")],
    id_parameter: Annotated[str, typer.Option(help="Holds the participant's id.")] = "PROLIFIC_PID",
) -> None:
    """Print the link for Prolific, or a site like it."""
    campaign = campaign_named(name)
    saved = ordering.set_study(
        campaign=campaign, id_parameter=id_parameter, completion_url=completion_url
    )
    _warn(campaign)
    print(orders.study_link(saved))


@app.command()
def reconcile(
    name: Name,
    results: Annotated[Path, typer.Argument(help="The marketplace's result file.")],
    id_column: Annotated[
        str, typer.Option(help="The name or number of the column of worker ids.")
    ] = "",
    output: Output = None,
) -> None:
    """Print CSV with each row's status and amount due, and join workers who share an id."""
    file = reconciling.reconcile(
        campaign=campaign_named(name),
        user=None,
        path=results,
        name=results.name,
        id_column=id_column,
    )
    write(payouts.payout_csv(file), output)
    totals = payouts.totals_of(file)
    say(", ".join(f"{status} {totals[status]}" for status in payouts.Status))
    say(
        f"Due: {totals['due']} yen. Rows not due again after an earlier file: {totals['repeated']}."
    )
    if file.id_column:
        say(f"Ids are from column {file.id_column}. People joined: {totals['joined']}.")
    else:
        say("No column of worker ids was found, so nobody was joined. Name it with --id-column.")


def _order_numbered(name: str, number: int) -> Order:
    order = campaign_named(name).orders.filter(id=number).first()
    if order is None:
        sys.exit(f"Error: there is no order {number}. `darega campaign orders` shows all.")
    return order


def _check_output(order: Order, output: Path | None) -> None:
    """Inside the order's transaction, so that no links are counted on that nobody received."""
    count = len(orders.file_names(order))
    if output is None and count > 1:
        sys.exit(f"Error: Yahoo's limits make this {count} files. Name them with --output.")
    if output and (output.is_dir() or not output.parent.is_dir()):
        sys.exit(f"Error: {output} cannot be written. Name a file in a folder that exists.")


def _deliver(order: Order, output: Path | None) -> None:
    _warn(order.campaign)
    count = len(orders.file_names(order))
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
