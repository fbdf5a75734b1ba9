"""Signed requests to one endpoint."""

import asyncio
import base64
import hmac
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp

from service.outgoing import FAILURES, open_session
from service.store.rows.webhook_rows import Delivery

PATIENCE_SECONDS = 10.0
_LONGEST_REPLY = 64 * 1024


@dataclass(frozen=True)
class Sender:
    session: aiohttp.ClientSession
    url: str
    keys: Sequence[bytes]

    async def send(self, delivery: Delivery) -> str | None:
        """Posts a notice. None if the endpoint took it, and otherwise why not, quoting nothing."""
        body = delivery.body.encode()
        headers = self._headers(delivery.notice_id, body)
        try:
            async with (
                asyncio.timeout(PATIENCE_SECONDS),
                self.session.post(
                    self.url, data=body, headers=headers, allow_redirects=False
                ) as reply,
            ):
                await _skip_body(reply)
        except TimeoutError:
            return f"no answer within {PATIENCE_SECONDS:g} s"
        except FAILURES as error:
            return type(error).__name__
        return None if 200 <= reply.status < 300 else f"status {reply.status}"

    def _headers(self, notice_id: str, body: bytes) -> dict[str, str]:
        """The request's headers, with a signature for each secret, so that secrets
        can be rotated.
        """
        sent_at = str(int(time.time()))
        signed = f"{notice_id}.{sent_at}.".encode() + body
        # `hmac.digest` would give up the GIL, and then have to wait for it.
        digests = (base64.b64encode(hmac.new(key, signed, "sha256").digest()) for key in self.keys)
        return {
            "Content-Type": "application/json",
            "webhook-id": notice_id,
            "webhook-timestamp": sent_at,
            "webhook-signature": " ".join(f"v1,{digest.decode()}" for digest in digests),
        }


@asynccontextmanager
async def sender_to(url: str, keys: Sequence[bytes]) -> AsyncIterator[Sender]:
    async with await open_session(url) as session:
        yield Sender(session, url, keys)


async def _skip_body(reply: aiohttp.ClientResponse) -> None:
    """Reads and drops a short body, so that the connection can be reused. A long one is cut off."""
    size = 0
    while size <= _LONGEST_REPLY and (part := await reply.content.readany()):
        size += len(part)
