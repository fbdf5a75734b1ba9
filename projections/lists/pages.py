"""Sorted sets of match ids, scored by a position in the log and read from the newest down."""

from projections.index.search import Listed
from projections.lists.store import Command, ListStore


def newest_command(key: str, below: int | None, count: int) -> Command:
    highest = "+inf" if below is None else f"({below}"
    return "ZREVRANGEBYSCORE", key, highest, "-inf", "WITHSCORES", "LIMIT", 0, count


async def newest(lists: ListStore, key: str, below: int | None, count: int) -> Listed:
    (found,) = await lists.read(newest_command(key, below, count))
    return [(found[at].decode(), int(float(found[at + 1]))) for at in range(0, len(found), 2)]
