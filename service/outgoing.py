"""The server's one HTTP client, for webhooks, a sign-in provider's keys and the demo."""

import asyncio
import ssl
import string
from urllib.parse import quote, urlsplit

import aiohttp
from yarl import URL

from service.settings.proxies import proxy_for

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
    proxy = None if is_direct else await asyncio.to_thread(proxy_for, url)
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=trust, keepalive_timeout=_IDLE_SECONDS),
        proxy=proxy,
        timeout=aiohttp.ClientTimeout(seconds),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"Accept-Encoding": "identity"},
        auto_decompress=False,
    )


def as_written(url: str) -> URL:
    """Keeps escapes such as `%2F`, which aiohttp would decode in a plain string."""
    scheme, host, path, query, _ = urlsplit(url)
    rest = quote(f"{path}?{query}" if query else path, safe=string.punctuation)
    return URL(f"{URL(f'{scheme}://{host}')}{rest}", encoded=True)
