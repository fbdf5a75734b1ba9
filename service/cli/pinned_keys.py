"""The keys that `verify --jwks` names, in a file or on a server."""

import asyncio
from urllib.parse import urlsplit

from domain.record import Unreadable, read_keys
from domain.values.signing import PublicKey
from service.cli.user_file import CannotRead, read_file

_PATH = "/.well-known/jwks.json"
_SECONDS = 20


def pinned_keys(source: str) -> tuple[PublicKey, ...]:
    if not source.lower().startswith(("http://", "https://")):
        return read_file(source, read_keys)
    from service.outgoing import NoDocument, fetch_document  # A check offline needs no HTTP client.

    try:
        # A link that was copied from the page ends in a fragment.
        parts = urlsplit(source)._replace(fragment="")
        if not parts.path.endswith(".json"):
            parts = parts._replace(path=parts.path.rstrip("/") + _PATH, query="")
        return read_keys(asyncio.run(fetch_document(parts.geturl(), _SECONDS)))
    except NoDocument as error:
        raise CannotRead(source, str(error.__cause__ or "") or error) from None
    except (Unreadable, ValueError) as error:
        raise CannotRead(source, error) from None
