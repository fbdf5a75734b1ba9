"""Sorted sets of match ids, scored by a position in the log and read from the newest down."""

from projections.lists.store import ListStore

Listed = list[tuple[str, int]]
"""Match ids, each with the position that serves as its cursor."""


async def newest(lists: ListStore, key: str, below: int | None, count: int) -> Listed:
    highest = "+inf" if below is None else f"({below}"
    (found,) = await lists.read(
        ("ZREVRANGEBYSCORE", key, highest, "-inf", "WITHSCORES", "LIMIT", 0, count)
    )
    return [(found[at].decode(), int(float(found[at + 1]))) for at in range(0, len(found), 2)]
