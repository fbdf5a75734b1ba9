"""The disputes that await a ruling, the oldest first."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from domain.streams.disputes import DisputeOpened, DisputeResolved
from projections.index.changes import Change
from projections.lists.store import Command, ListStore

_KEY = "open-disputes"


class Listed(NamedTuple):
    match_id: str
    dispute_id: str
    cursor: int


def project(changes: Sequence[Change]) -> list[Command]:
    commands: list[Command] = []
    for change in changes:
        event = change.event
        if isinstance(event, DisputeOpened):
            commands.append(("ZADD", _KEY, change.position, _member(event)))
        elif isinstance(event, DisputeResolved):
            commands.append(("ZREM", _KEY, _member(event)))
    return commands


def refill(disputes: Iterable[tuple[str, str, int]]) -> list[Command]:
    return [("ZADD", _KEY, at, f"{match_id} {dispute_id}") for match_id, dispute_id, at in disputes]


async def read(lists: ListStore, above: int | None, count: int) -> list[Listed]:
    (found,) = await lists.read(
        ("ZRANGEBYSCORE", _KEY, f"({above or 0}", "+inf", "WITHSCORES", "LIMIT", 0, count)
    )
    listed = []
    for member, position in zip(found[::2], found[1::2], strict=True):
        match_id, dispute_id = member.decode().split()
        listed.append(Listed(match_id, dispute_id, int(float(position))))
    return listed


def _member(event: DisputeOpened | DisputeResolved) -> str:
    return f"{event.match_id} {event.dispute_id}"
