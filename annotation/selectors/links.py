"""Addresses that are given to people."""

from pathlib import Path

from django.conf import settings
from django.urls import reverse

from annotation.models import Campaign

DEFAULT_PORT = 8000


def local_address_file() -> Path:
    """Where `darega serve` notes its address, for the commands that print links."""
    return Path(settings.HOME, "address")


def site_url() -> str:
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    noted = local_address_file()
    return noted.read_text() if noted.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"


def link_to(page: str, *args: object) -> str:
    # Naming the pages' own URLconf spares a command from loading the API.
    return site_url() + reverse(page, args=args, urlconf="annotation.web.urls")


def workers_link(campaign: Campaign) -> str:
    return link_to("welcome", campaign.link)
