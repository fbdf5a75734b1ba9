"""Whom a request counts against."""

from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from service.settings.sign_in import Network

_IPV6_SUBSCRIBER_BITS = 64
_LONGEST_CHAIN = 512


def client_address(peer: str, forwarded_for: Sequence[str], proxies: tuple[Network, ...]) -> str:
    """The nearest hop that is not one of our proxies. The hops before it could be forged."""
    return _nearest_stranger(peer, ",".join(forwarded_for)[-_LONGEST_CHAIN:], proxies)


def is_proxy(peer: str, proxies: tuple[Network, ...]) -> bool:
    address = _parsed(peer)
    return address is not None and any(address in network for network in proxies)


@lru_cache(maxsize=8192)
def _nearest_stranger(peer: str, chain: str, proxies: tuple[Network, ...]) -> str:
    address = _parsed(peer)
    if address is None:
        return peer
    hops = chain.split(",")
    while hops and any(address in network for network in proxies):
        if (earlier := _parsed(hops.pop().strip())) is None:
            break
        address = earlier
    if isinstance(address, IPv6Address):  # One subscriber has a whole range to choose from.
        return str(IPv6Network((int(address), _IPV6_SUBSCRIBER_BITS), strict=False))
    return str(address)


def _parsed(hop: str) -> IPv4Address | IPv6Address | None:
    """Reads an address, without the port that some proxies add."""
    if hop.startswith("["):
        hop = hop[1:].partition("]")[0]
    elif hop.count(":") == 1:
        hop = hop.partition(":")[0]
    try:
        address = ip_address(hop)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
