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
_LARGEST_DOCUMENT = 2**20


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


class NoDocument(Exception):
    """The message quotes nothing of the answer, so it is safe to log."""


async def fetch_document(url: str, seconds: float | None = None) -> bytes:
    """Follows no redirect, which could lead to keys that nobody chose to trust."""
    body = b""
    try:
        async with (
            await open_session(url, seconds) as session,
            session.get(as_written(url), allow_redirects=False) as reply,
        ):
            if reply.status != 200:
                raise NoDocument(f"it answered with status {reply.status}")
            async for chunk in reply.content.iter_any():
                if len(body := body + chunk) > _LARGEST_DOCUMENT:
                    raise NoDocument("its answer is too large")
    except FAILURES as error:
        raise NoDocument(type(error).__name__) from error
    return body
