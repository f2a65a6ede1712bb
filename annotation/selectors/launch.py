"""The launch checklist: what to put right before money is spent."""

from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from annotation.models import Campaign
from annotation.models.votes import PLACES_PER_ADDRESS, limits_addresses
from annotation.selectors.addresses import latest_addresses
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
    """The checklist. It judges the site's address by its form, and does not try to reach it."""
    address = urlsplit(site_url())
    checks = [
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
    if limits_addresses(campaign):
        checks.append(
            Check(
                _tells_addresses_apart(campaign),
                _("Workers' network addresses can be told apart"),
                _(
                    "Workers seem to come from one address, so one person could pass for many. "
                    "Have the proxy or tunnel send X-Forwarded-For, and set DAREGA_BEHIND_PROXY "
                    "for a proxy on another host. For a class, say in Settings that workers "
                    "share a network."
                ),
            )
        )
    return checks


def _tells_addresses_apart(campaign: Campaign) -> bool:
    """Judged by the latest workers, or until there are several, by how the site is served."""
    workers = latest_addresses(campaign)
    if workers.total() <= PLACES_PER_ADDRESS:
        return bool(settings.PUBLIC_URL or workers.keys() - {""})
    return len(workers) > 1


def _is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        name = host.rstrip(".")
        return "." in name and not name.endswith(_PRIVATE_DOMAINS)
