"""The matches in which a player has a seat, the last one joined first."""

from collections.abc import Sequence

from projections.index.changes import Change
from projections.index.search import Listed
from projections.lists.pages import newest
from projections.lists.store import Command, ListStore


async def project(changes: Sequence[Change], lists: ListStore) -> list[Command]:
    commands: list[Command] = []
    for position, _, before, after, _ in changes:
        if before is None or after is None or before.seats is after.seats:
            continue
        were, are = set(before.people), set(after.people)
        commands += [("ZADD", _key(player), position, after.id) for player in are - were]
        commands += [("ZREM", _key(player), after.id) for player in were - are]
    return commands


async def read(lists: ListStore, player: str, below: int | None, count: int) -> Listed:
    return await newest(lists, _key(player), below, count)


async def latest_ids(lists: ListStore, player: str, count: int) -> list[str]:
    """Reads without waiting for the follower, so that the follower itself can call it."""
    _, (found,) = await lists.run(("ZREVRANGE", _key(player), 0, count - 1))
    return [match_id.decode() for match_id in found]


def _key(player: str) -> str:
    return f"matches-of:{player}"
