"""The public matches that have a free seat, the last one opened first."""

from collections.abc import Sequence

from domain.match.commands import Visibility
from domain.match.outline import MatchStatus, Outline
from projections.index.changes import Change
from projections.index.search import Listed
from projections.lists.pages import newest
from projections.lists.store import Command, ListStore


def channel(game_id: str | None) -> str:
    """The lobby's channel, which is also its key. A `game_id` of None means all games."""
    return "lobby" if game_id is None else f"lobby:{game_id}"


def is_listed(outline: Outline) -> bool:
    return (
        outline.status is MatchStatus.WAITING
        and outline.opened.visibility is Visibility.PUBLIC
        and any(seat.player is None and seat.reserved_for is None for seat in outline.seats)
    )


async def project(changes: Sequence[Change], lists: ListStore) -> list[Command]:
    commands: list[Command] = []
    last_changes: dict[str, int] = {}
    for position, _, before, after, _ in changes:
        if before is None or after is None or not (is_listed(before) or is_listed(after)):
            continue
        for key in (channel(None), channel(after.opened.game_id)):
            last_changes[key] = position
            if is_listed(after):
                commands.append(("ZADD", key, "NX", position, after.id))
            else:
                commands.append(("ZREM", key, after.id))
    for key, position in last_changes.items():
        commands += [("SET", f"changed:{key}", position), ("PUBLISH", key, "")]
    return commands


async def read(lists: ListStore, game_id: str | None, below: int | None, count: int) -> Listed:
    return await newest(lists, channel(game_id), below, count)


async def last_change(lists: ListStore, game_id: str | None) -> object:
    """A value that changes with every entry in a listed match."""
    return await lists.read(("GET", f"changed:{channel(game_id)}"))
