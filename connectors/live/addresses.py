"""Where a server may send us: a public one must not make the monitor call its own machine or network."""

import socket
from ipaddress import ip_address

import httpx

from .source import Interrupted


def check_referral(origin: httpx.URL, target: httpx.URL) -> None:
    """Refuses an address that `origin` named, unless it is on the same host, is public, or `origin` is private too."""
    if target.raw_host != origin.raw_host and not all(_are_public(target)):
        own = _are_public(origin)
        if any(own) or not own:
            raise Interrupted(
                f"the server points to {target.host}, which is not a public address. "
                "If you trust it, give that address yourself."
            )


def _are_public(url: httpx.URL) -> list[bool]:
    """For each of the host's addresses. There are none if only a proxy can resolve the name."""
    try:
        found = socket.getaddrinfo(url.raw_host, None)
    except OSError:
        return []
    addresses = (ip_address(entry[4][0]) for entry in found)
    return [(getattr(address, "ipv4_mapped", None) or address).is_global for address in addresses]
