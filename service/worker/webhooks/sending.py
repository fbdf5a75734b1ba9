"""One signed request to one endpoint."""

import asyncio
import base64
import hmac
import time
from collections.abc import Sequence

import httpx
import msgspec

from domain.streams.notices import Notice
from service.store.rows.webhook_rows import Delivery

PATIENCE_SECONDS = 10.0
_LONGEST_REPLY = 64 * 1024


def body_of(notice: Notice) -> str:
    return msgspec.json.encode(
        {"type": notice.kind, "timestamp": notice.at, "data": notice}
    ).decode()


async def send(
    client: httpx.AsyncClient, url: str, keys: Sequence[bytes], delivery: Delivery
) -> str | None:
    """None if the endpoint took the notice. Otherwise why not, in words that quote nothing."""
    try:
        async with (
            asyncio.timeout(PATIENCE_SECONDS),
            client.stream(
                "POST", url, content=delivery.body, headers=_headers(keys, delivery)
            ) as reply,
        ):
            await _skip_body(reply)
    except (TimeoutError, httpx.TimeoutException):
        return f"no answer within {PATIENCE_SECONDS:g} s"
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
        return type(error).__name__
    return None if reply.is_success else f"status {reply.status_code}"


def _headers(keys: Sequence[bytes], delivery: Delivery) -> dict[str, str]:
    """There is a signature for each secret, so the receiver may know the old one or the new."""
    sent_at = str(int(time.time()))
    signed = f"{delivery.notice_id}.{sent_at}.{delivery.body}".encode()
    signatures = (base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in keys)
    return {
        "Content-Type": "application/json",
        "webhook-id": delivery.notice_id,
        "webhook-timestamp": sent_at,
        "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
    }


async def _skip_body(reply: httpx.Response) -> None:
    """Reading a short body lets the connection be used again. A long one is cut off."""
    async for _ in reply.aiter_raw():
        if reply.num_bytes_downloaded > _LONGEST_REPLY:
            return
