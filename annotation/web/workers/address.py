"""Where a request comes from."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.http import HttpRequest

from annotation.web.proxy import forwarded_address


def address_of(request: HttpRequest) -> str:
    """A tunnel on this machine is believed, but only in the entry that it added itself."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
        if address.is_loopback:
            address = forwarded_address(request) or address
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):  # one subscriber has a whole /64
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)
