"""The proxy that the environment names for outgoing requests."""

from collections.abc import Iterator
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


class UnsupportedProxy(ValueError):
    pass


def proxy_for(url: str) -> str | None:
    """The HTTP proxy for a URL, if any. aiohttp's `trust_env` would look it up for each request."""
    parts, proxies = urlsplit(url), getproxies()
    variable = parts.scheme if proxies.get(parts.scheme) else "all"
    proxy = proxies.get(variable)
    if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    kind, _, address = proxy.rpartition("://")
    if kind.lower() not in ("", "http", "https"):
        raise UnsupportedProxy(
            f"{variable.upper()}_PROXY names a {kind.upper()} proxy, and only HTTP proxies work. "
            f"Name one in {parts.scheme.upper()}_PROXY, or add {parts.hostname} to NO_PROXY."
        )
    return f"{kind or 'http'}://{address}"


def proxy_mistakes(url: str) -> Iterator[str]:
    try:
        proxy_for(url)
    except UnsupportedProxy as error:
        yield str(error)
