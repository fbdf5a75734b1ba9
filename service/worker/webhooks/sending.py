"""Signed requests to one endpoint."""

import asyncio
import base64
import hmac
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import aiohttp
from yarl import URL

from service.outgoing import FAILURES, as_written, open_session
from service.store.rows.webhook_rows import Delivery

PATIENCE_SECONDS = 30.0
_BODY_SECONDS = 0.05
_LONGEST_REPLY = 64 * 1024
_LONGEST_PAUSE_SECONDS = 3600.0


class Declined(NamedTuple):
    problem: str
    """Why the endpoint did not take a notice. It quotes nothing that the endpoint said."""
    pause: float = 0.0
    """The seconds for which the endpoint asked to be left alone."""


@dataclass(frozen=True)
class Sender:
    session: aiohttp.ClientSession
    url: URL
    keys: Sequence[bytes]

    async def send(self, delivery: Delivery) -> Declined | None:
        body = delivery.body.encode()
        headers = self._headers(delivery.notice_id, body)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                reply = await self.session.post(
                    self.url, data=body, headers=headers, allow_redirects=False
                )
        except TimeoutError:
            return Declined(f"no answer within {PATIENCE_SECONDS:g} s")
        except FAILURES as error:
            return Declined(type(error).__name__)
        async with reply:
            await _skip_body(reply)
        if 200 <= reply.status < 300:
            return None
        return Declined(f"status {reply.status}", _pause(reply.headers.get("Retry-After", "0")))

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
        yield Sender(session, as_written(url), keys)


async def _skip_body(reply: aiohttp.ClientResponse) -> None:
    """Drops a short body, so that the connection can be reused. A long or slow one is cut off."""
    size = 0
    with suppress(*FAILURES):
        async with asyncio.timeout(_BODY_SECONDS):
            while size <= _LONGEST_REPLY and (part := await reply.content.readany()):
                size += len(part)


def _pause(retry_after: str) -> float:
    """The header gives seconds or a date. One that gives neither asks for no pause."""
    try:
        if retry_after.isdecimal():
            seconds = float(retry_after)
        else:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0
    return min(max(seconds, 0.0), _LONGEST_PAUSE_SECONDS)
