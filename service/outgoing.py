"""The server's one HTTP client, for webhooks, a sign-in provider's keys and the demo."""

import asyncio
import ssl
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp

FAILURES = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError)
"""What a request that fails can raise. A timeout is an `OSError` too."""

# Many servers hang up after five idle seconds, and a request sent just then would fail.
_IDLE_SECONDS = 4.0


async def open_session(
    url: str, seconds: float | None = None, *, is_direct: bool = False
) -> aiohttp.ClientSession:
    """A session for that server, which trusts the system's certificates and keeps no cookies."""
    # Both may read files, which would hold up every match.
    trust = await asyncio.to_thread(ssl.create_default_context)
    proxy = None if is_direct else await asyncio.to_thread(_proxy_for, url)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=trust, keepalive_timeout=_IDLE_SECONDS),
        proxy=proxy,
        timeout=aiohttp.ClientTimeout(seconds),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"Accept-Encoding": "identity"},
        auto_decompress=False,
    )


def _proxy_for(url: str) -> str | None:
    """The proxy for a URL, if any. aiohttp's `trust_env` would look it up again
    for each request.
    """
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
