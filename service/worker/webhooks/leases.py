"""Lets one worker at a time serve an endpoint, which keeps each match's notices in order."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from service.store.database import DatabaseUnavailable
from service.store.rows.webhook_rows import Lease, WebhookRows
from service.worker.background import running

_RENEW_SECONDS = 1.0
_LAPSE_SECONDS = 6.0


async def while_holding(
    rows: WebhookRows, endpoint: str, name: str, work: Callable[[], Awaitable[None]]
) -> None:
    """Waits for the endpoint's lease, and runs `work` until the lease is lost.

    A lease that an outage left under `name` is taken again without waiting for it to lapse.
    """
    held = await _acquire(rows, endpoint, name)
    if held is None:
        return
    try:
        async with running(work):
            while True:
                await asyncio.sleep(_RENEW_SECONDS)
                renewed = await rows.pass_lease(endpoint, held, name)
                if renewed is None:
                    return
                held = renewed
    finally:
        with suppress(DatabaseUnavailable):
            await rows.pass_lease(endpoint, held, "")


async def _acquire(rows: WebhookRows, endpoint: str, name: str) -> Lease | None:
    """Waits for the lease. It lapses when it is seen not to change, so no clocks are compared."""
    seen, since = None, 0.0
    while (lease := await rows.lease(endpoint)) is not None:
        if lease != seen:
            seen, since = lease, time.monotonic()
        is_free = lease.holder in ("", name) or time.monotonic() - since > _LAPSE_SECONDS
        if is_free and (held := await rows.pass_lease(endpoint, lease, name)):
            return held
        await asyncio.sleep(_RENEW_SECONDS)
    return None
