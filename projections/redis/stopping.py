"""Cancelling tasks, and waiting until they have really ended."""

import asyncio
from collections.abc import Iterable
from typing import Any


async def stop(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Cancels repeatedly, since `asyncio.wait_for` inside a library can swallow a cancellation.

    A `TaskGroup` cancels only once, and would then wait for ever.
    """
    while tasks := [task for task in tasks if task.cancel()]:
        await asyncio.wait(tasks, timeout=1.0)
