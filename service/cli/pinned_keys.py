"""The keys that `verify --jwks` names, in a file or on a server."""

import asyncio
from urllib.parse import urlsplit

from domain.record import Unreadable, read_keys
from domain.values.signing import PublicKey
from service.cli.record_file import CannotRead, read_file

_PATH = "/.well-known/jwks.json"
_MOST_BYTES = 2**20
_SECONDS = 20


def pinned_keys(source: str) -> tuple[PublicKey, ...]:
    if not source.lower().startswith(("http://", "https://")):
        return read_file(source, read_keys)
    try:
        # A link that was copied from the page ends in a fragment.
        parts = urlsplit(source)._replace(fragment="")
        if not parts.path.endswith(".json"):
            parts = parts._replace(path=parts.path.rstrip("/") + _PATH, query="")
        return read_keys(asyncio.run(_fetch(parts.geturl())))
    except (Unreadable, ValueError) as error:
        raise CannotRead(source, error) from None


async def _fetch(url: str) -> bytes:
    """Follows no redirect, which could lead to keys that the user never chose to trust."""
    from service.outgoing import FAILURES, open_session  # A check offline needs no HTTP client.

    content = b""
    try:
        async with (
            await open_session(url, _SECONDS) as session,
            session.get(url, allow_redirects=False) as answer,
        ):
            while len(content) <= _MOST_BYTES and (more := await answer.content.readany()):
                content += more
    except FAILURES as error:
        raise Unreadable(str(error) or "it did not answer in time") from None
    if answer.status != 200:
        raise Unreadable(f"{url} answered with status {answer.status}")
    if len(content) > _MOST_BYTES:
        raise Unreadable("its answer is too large for a JWK Set")
    return content
