"""`darega check`: say what is wrong with this installation."""

import sys
from enum import StrEnum
from http.client import HTTPException
from typing import Annotated
from urllib.request import urlopen

import typer
from django.conf import settings

from annotation.selectors.health import PARTS, Fault, faults_of
from annotation.selectors.links import local_address_file, site_url

app = typer.Typer(add_completion=False)

Part = StrEnum("Part", [*PARTS, "site"])  # type: ignore[misc]


@app.command()
def check(
    parts: Annotated[list[Part] | None, typer.Argument(help="All, if none is named.")] = None,
) -> None:
    """Say what is wrong and the remedy. The exit status is 1 if anything is."""
    asked = list(map(str, parts or Part))
    faults = faults_of(part for part in asked if part in PARTS)
    if "site" in asked:
        faults["site"] = _site()
    for part, fault in faults.items():
        print(f"{part:9}", f"\n{'':10}".join(filter(None, fault or ["ok"])))
    sys.exit(any(faults.values()))


def _site() -> Fault | None:
    """Fetch a page at the workers' address, which tries the name, certificate and proxy too."""
    if not settings.PUBLIC_URL and not local_address_file().exists():
        return Fault("The site has never run from this DAREGA_HOME.", "Start `darega serve`.")
    try:
        urlopen(f"{site_url()}/login/", timeout=10).close()
    except (OSError, HTTPException) as error:
        return Fault(
            f"{site_url()} does not answer.",
            "Start the site. On a server, check DAREGA_PUBLIC_URL, the name's DNS record, "
            "and that ports 80 and 443 are open.",
            str(error),
        )
    return None
