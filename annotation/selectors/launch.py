"""What to put right before money is spent. It judges the address, and does not try it."""

from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from annotation.models import Campaign
from annotation.selectors.links import site_url

_PRIVATE_DOMAINS = (
    *(".localhost", ".localdomain", ".local", ".internal", ".lan", ".home", ".home.arpa"),
    *(".corp", ".test", ".invalid", ".example"),
)


class Check(NamedTuple):
    passed: bool
    title: str
    remedy: str


def launch_checks(campaign: Campaign) -> list[Check]:
    address = urlsplit(site_url())
    return [
        Check(
            _is_public(address.hostname or ""),
            _("The links have a public address"),
            _("Workers cannot reach %(url)s. Set DAREGA_PUBLIC_URL to the server's public address.")
            % {"url": site_url()},
        ),
        Check(
            address.scheme == "https",
            _("The links use HTTPS"),
            _("Browsers warn about plain HTTP. Serve the site at an https:// address."),
        ),
        Check(
            campaign.state == Campaign.State.OPEN,
            _("The campaign is open"),
            _("Workers get no questions until you open it."),
        ),
    ]


def _is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        name = host.rstrip(".")
        return "." in name and not name.endswith(_PRIVATE_DOMAINS)
