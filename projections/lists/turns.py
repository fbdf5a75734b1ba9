"""The matches that await a player, the latest call first."""

from collections.abc import Hashable, Sequence

from domain.match.outline import MatchStatus, Outline
from projections.index.changes import Change
from projections.index.search import Listed
from projections.lists.pages import newest
from projections.lists.store import Command, ListStore


def channel(player: str) -> str:
    """The player's channel, which is also the key of her list."""
    return f"turns-of:{player}"


def calls(outline: Outline) -> dict[str, Hashable]:
    """The players that the match awaits, each with a value that changes with each new decision."""
    if outline.status is not MatchStatus.WAITING:
        waits = ((outline.seats[wait.seat], wait) for wait in outline.waits)
        return {seat.player: wait for seat, wait in waits if seat.player and not seat.played_by_bot}
    found: dict[str, Hashable] = {}
    for seat in outline.seats:
        if seat.reserved_for is not None:
            found[seat.reserved_for] = "rematch"
        elif seat.player and outline.opened.await_entropy and not seat.is_bot:
            found |= {} if seat.added_entropy else {seat.player: "entropy"}
    return found


async def project(changes: Sequence[Change], lists: ListStore) -> list[Command]:
    latest: dict[tuple[str, str], int | None] = {}
    for position, _, before, after, _ in changes:
        if before is None or after is None:
            continue
        were, are = calls(before), calls(after)
        for player in were.keys() | are.keys():
            if were.get(player) != are.get(player):
                latest[player, after.id] = position if player in are else None
    commands: list[Command] = [
        ("ZADD", channel(player), called, match_id)
        if called is not None
        else ("ZREM", channel(player), match_id)
        for (player, match_id), called in latest.items()
    ]
    return commands + [("PUBLISH", channel(player), "") for player in {key[0] for key in latest}]


async def read(lists: ListStore, player: str, below: int | None, count: int) -> Listed:
    return await newest(lists, channel(player), below, count)
