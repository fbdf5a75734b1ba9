"""Server-sent events."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from domain.values.errors import Refusal
from projections.redis.stopping import stop
from service.api.http.caching import NOT_STORED
from service.api.http.outlet import FAREWELL_SECONDS, Outlet, too_slow
from service.settings.limits import Limits
from service.telemetry.failures import public_refusal

MEDIA_TYPE = "text/event-stream"
HEARTBEAT_SECONDS = 12.0

_HEARTBEAT = b":\n\n"


def event(data: bytes, name: str | None = None, id: str | None = None) -> bytes:
    """Encodes one server-sent event. `data` must be one line, as compact JSON is."""
    heading = (f"event: {name}\n" if name else "") + ("" if id is None else f"id: {id}\n")
    return b"%bdata: %b\n\n" % (heading.encode(), data)


class EventStream(Response):
    """Sends what `events` yields, and closes it however the stream ends.

    If it raises, or the client stops reading, the last thing sent is what `farewell` makes of the
    reason, which is already masked.
    """

    def __init__(
        self,
        events: AsyncGenerator[bytes, None],
        farewell: Callable[[Refusal], bytes],
        limits: Limits,
    ) -> None:
        self.status_code = 200
        self.media_type = MEDIA_TYPE
        # `X-Accel-Buffering` keeps nginx from holding events back.
        self.init_headers(NOT_STORED | {"X-Accel-Buffering": "no"})
        self._events = events
        self._farewell = farewell
        self._patience = limits.slow_reader_seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        last = b"" if scope["method"] == "HEAD" else await self._stream(receive, send)
        with suppress(TimeoutError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                await send({"type": "http.response.body", "body": last})

    async def _stream(self, receive: Receive, send: Send) -> bytes:
        stalled = asyncio.Event()
        outlet = Outlet(send, self._patience, stalled.set)
        jobs = (self._relay(outlet), _beat(outlet), _until_gone(receive), stalled.wait())
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            outlet.close()
            await stop(tasks)
        failure = None if tasks[0].cancelled() else tasks[0].exception()
        reason = too_slow() if stalled.is_set() else failure
        return b"" if reason is None else self._farewell(public_refusal(reason))

    async def _relay(self, outlet: Outlet) -> None:
        async with aclosing(self._events) as events:
            async for encoded in events:
                await outlet.send(_chunk(encoded))


async def _beat(outlet: Outlet) -> None:
    """Sends heartbeats, so that proxies keep a quiet stream open and a lost client is noticed."""
    while True:
        await outlet.send(_chunk(_HEARTBEAT))
        await asyncio.sleep(HEARTBEAT_SECONDS)


async def _until_gone(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _chunk(body: bytes) -> Message:
    return {"type": "http.response.body", "body": body, "more_body": True}
