"""Where notices are sent."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

import msgspec

from domain.streams.notices import NoticeKind
from service.settings.fields import PREFIX, count, items, setting
from service.settings.proxies import proxy_mistakes

_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")
_SECRET_PREFIX = "whsec_"
_SHORTEST_SECRET = 24
_EXAMPLE = '[{"name": "push", "url": "https://example.com/hook", "kinds": ["TURN_BEGAN"]}]'


class Receiver(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One endpoint. Its name ties it to its secrets and to its place in the log."""

    name: str
    url: str
    kinds: frozenset[NoticeKind] = frozenset(NoticeKind) - {NoticeKind.TURN_BEGAN}


def _receivers(text: str) -> tuple[Receiver, ...]:
    try:
        receivers = msgspec.json.decode(text, type=tuple[Receiver, ...])
    except msgspec.DecodeError as error:
        raise ValueError(f"must be JSON such as {_EXAMPLE} ({error})") from None
    names = [receiver.name for receiver in receivers]
    for name, url, kinds in map(msgspec.structs.astuple, receivers):
        if not _NAME.fullmatch(name):
            raise ValueError("must name each endpoint with up to 40 of a-z, 0-9 and -")
        if names.count(name) > 1:
            raise ValueError(f"has two endpoints called {name}")
        if not _is_web_address(url):
            raise ValueError(f"must give {name} a URL that starts with https:// or http://")
        if not kinds:
            raise ValueError(f"must give {name} at least one of `kinds`, or leave that out")
    return receivers


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("https", "http") and url.isprintable() and " " not in url


def _secrets(text: str) -> tuple[tuple[str, bytes], ...]:
    found = []
    for item in items(text):
        name, _, secret = item.partition(f"={_SECRET_PREFIX}")
        try:
            key = base64.b64decode(secret + "=" * (-len(secret) % 4), validate=True)
        except ValueError:
            key = b""
        if not _NAME.fullmatch(name) or len(key) < _SHORTEST_SECRET:
            raise ValueError(
                f"must list NAME={_SECRET_PREFIX}SECRET, each with {_SHORTEST_SECRET} bytes or "
                "more in base64. `fairtable webhooks secret` makes one"
            )
        found.append((name, key))
    return tuple(found)


@dataclass(frozen=True)
class Webhooks:
    webhooks: tuple[Receiver, ...] = setting(
        (),
        _receivers,
        "The endpoints that get notices: JSON with `name`, `url` and `kinds`.",
        secret=True,
    )
    webhook_secrets: tuple[tuple[str, bytes], ...] = setting(
        (), _secrets, "`NAME=whsec_…` for each endpoint. List a name twice to rotate.", secret=True
    )
    webhook_retry_seconds: int = setting(
        3 * 24 * 3600, count, "How long a notice is tried again before it is set aside."
    )

    def keys_of(self, receiver: Receiver) -> list[bytes]:
        return [key for name, key in self.webhook_secrets if name == receiver.name]

    def mistakes(self) -> Iterator[str]:
        for receiver in self.webhooks:
            yield from proxy_mistakes(receiver.url)
            if not self.keys_of(receiver):
                yield f"{PREFIX}WEBHOOK_SECRETS has no secret for the endpoint {receiver.name}."
