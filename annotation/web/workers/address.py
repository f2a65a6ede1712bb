"""The network address that a worker's request comes from."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.http import HttpRequest

from annotation.web.proxy import forwarded_address


def address_of(request: HttpRequest) -> str:
    """The request's IPv4 address or IPv6 network, or "" if it tells nothing about the worker.

    A tunnel on this machine is believed, but only in the entry that it added itself. With
    nothing forwarded, everyone on the loopback address looks alike.
    """
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
        if not _unmapped(address).is_loopback:
            return _subscriber(address)
        forwarded = forwarded_address(request)
    except ValueError:
        return ""
    return _subscriber(forwarded) if forwarded else ""


def _subscriber(address: IPv4Address | IPv6Address) -> str:
    address = _unmapped(address)
    if isinstance(address, IPv6Address):  # one subscriber has a whole /64
        return str(ip_network((int(address), 64), strict=False))
    return str(address)


def _unmapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
