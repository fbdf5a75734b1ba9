"""Tasks that run for as long as a block does."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from projections.redis.stopping import stop

_RESTART_SECONDS = 1.0

logger = logging.getLogger(__name__)

Job = Callable[[], Awaitable[None]]


@asynccontextmanager
async def running(*jobs: Job) -> AsyncIterator[None]:
    """Runs the jobs while the block runs. One that fails is logged and started again."""
    tasks = [asyncio.create_task(_persist(job)) for job in jobs]
    try:
        yield
    finally:
        await stop(tasks)


async def _persist(job: Job) -> None:
    while True:
        try:
            await job()
        except Exception:
            logger.exception("A background job failed, and starts again.")
        await asyncio.sleep(_RESTART_SECONDS)
