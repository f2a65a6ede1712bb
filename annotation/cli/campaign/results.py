"""Reconciling a marketplace's result files, and removing them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.campaign.shell import Name, Output, campaign_named, say, write
from annotation.selectors import claims, payouts
from annotation.services.marketplaces import results

app = typer.Typer()

JOINS_SHOWN = 20


@app.command()
def reconcile(
    name: Name,
    path: Annotated[Path, typer.Argument(metavar="RESULTS", help="The marketplace's result file.")],
    id_column: Annotated[
        str, typer.Option(help="The name or number of the column of worker ids.")
    ] = "",
    join: Annotated[
        bool | None,
        typer.Option(
            "--join/--no-join",
            "--yes",
            help="Join workers who share an id, or only show them. "
            "By default they are joined unless --id-column named the ids.",
        ),
    ] = None,
    output: Output = None,
) -> None:
    """Print CSV with each row's status and amount due, and say which workers share an id."""
    file, _is_repeat = results.reconcile(
        campaign=campaign_named(name), user=None, path=path, name=path.name, id_column=id_column
    )
    report = payouts.report_on(file)
    if report.pending_joins:
        _show_joins(report.pending_joins)
        if join or (join is None and not id_column):
            results.join_by(file=file, user=None)
            report = payouts.report_on(file)
            say(f"They were joined. To undo it: darega campaign remove-results NAME {file.id}")
        else:
            say("Nobody was joined. If each line is one person, run this again with --join.")
    write(payouts.payout_csv(report), output)
    say(", ".join(f"{status} {count}" for status, count in report.counts.items()))
    say(f"Due: {report.due} yen. Rows not due again after an earlier file: {report.repeated}.")
    if file.id_column:
        say(f"Ids are from column {file.id_column}. People joined: {report.joined}.")
    else:
        say("No column of worker ids was found, so nobody was joined. Name it with --id-column.")


@app.command("results")
def list_results(name: Name) -> None:
    """Print each result file's number, name and column of ids, and whether those join workers."""
    for file in claims.result_files(campaign_named(name)).order_by("id"):
        joins = "joins" if file.joins else "waiting"
        print(file.id, file.name, file.id_column or "-", joins, sep="\t")


@app.command()
def remove_results(
    name: Name,
    number: Annotated[int, typer.Argument(help="As `darega campaign results` lists it.")],
) -> None:
    """Forget a result file: its sets can be claimed again, and those it joined are parted."""
    file = campaign_named(name).result_files.filter(id=number).first()
    if file is None:
        sys.exit(f"Error: there is no result file {number}. `darega campaign results` shows all.")
    results.remove_results(file=file, user=None)
    say(f"Removed {file.name}.")


def _show_joins(joins: list[claims.Join]) -> None:
    say(f"Ids that several workers share: {len(joins)}.")
    for join in joins[:JOINS_SHOWN]:
        say(
            f"  {join.marketplace_id!r}: {len(join.worker_ids)} workers ({join.pseudonyms}), "
            f"{claims.votes_lost_by(join)} votes to withdraw"
        )
