"""When garbage is collected. A full collection pauses the process for longer with each socket."""

import asyncio
import gc
from collections.abc import Collection

_COUNT_SECONDS = 1.0
_FEWEST_CLOSED = 100


def settle_memory() -> None:
    """Tells the garbage collector to skip all that exists after start-up."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 1, 60)  # A middle generation that is kept small makes short pauses.


async def collect_closed(connections: Collection[object]) -> None:
    """Frees closed connections, which are reference cycles that need a full collection.

    It waits until the closed are half as many as the open, so that the cost for each is constant.
    """
    known: set[int] = set()
    closed = 0
    while True:
        await asyncio.sleep(_COUNT_SECONDS)
        current = set(map(id, connections))
        closed, known = closed + len(known - current), current
        if closed >= max(_FEWEST_CLOSED, len(current) // 2):
            gc.collect()
            closed = 0
