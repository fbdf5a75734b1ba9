"""The matches that await a player, the latest call first."""

from collections.abc import Hashable, Sequence

from domain.match.outline import MatchStatus, Outline
from projections.index.changes import Change
from projections.index.search import Listed
from projections.lists.pages import newest, newest_command
from projections.lists.store import Command, ListStore


def channel(player: str) -> str:
    """The name of the player's channel, which is also the key of the player's list."""
    return f"turns-of:{player}"


def calls(outline: Outline) -> dict[str, Hashable]:
    """The players that the match awaits, each with a value that changes with each new decision.

    Invited players are listed apart, by `invitees`, since a client asks for those separately.
    """
    if outline.status is not MatchStatus.WAITING:
        waits = ((outline.seats[wait.seat], wait) for wait in outline.waits)
        return {seat.player: wait for seat, wait in waits if seat.player and not seat.played_by_bot}
    found: dict[str, Hashable] = {}
    for index, seat in enumerate(outline.seats):
        if seat.reserved_for is not None and not seat.invited:
            found[seat.reserved_for] = "rematch"
        elif seat.player and (step := outline.opening_step(index)):
            found[seat.player] = step
        elif seat.player and outline.opened.await_entropy and not seat.is_bot:
            found |= {} if seat.added_entropy else {seat.player: "entropy"}
    return found


def invitees(outline: Outline) -> dict[str, Hashable]:
    if outline.status is not MatchStatus.WAITING:
        return {}
    return {seat.reserved_for: True for seat in outline.seats if seat.reserved_for and seat.invited}


def awaits(outline: Outline, player: str, invitations: bool) -> bool:
    return player in calls(outline) or (invitations and player in invitees(outline))


def project(changes: Sequence[Change]) -> list[Command]:
    latest: dict[tuple[str, str], int | None] = {}
    players: set[str] = set()
    for position, _, before, after, *_ in changes:
        if before is None or after is None:
            continue
        for awaited, key_of in ((calls, channel), (invitees, _invitations_key)):
            were, are = awaited(before), awaited(after)
            for player in were.keys() | are.keys():
                if were.get(player) != are.get(player):
                    latest[key_of(player), after.id] = position if player in are else None
                    players.add(player)
    commands: list[Command] = [
        ("ZREM", key, match_id) if called is None else ("ZADD", key, called, match_id)
        for (key, match_id), called in latest.items()
    ]
    return commands + [("PUBLISH", channel(player), "") for player in players]


async def read(
    lists: ListStore, player: str, below: int | None, count: int, invitations: bool = False
) -> Listed:
    listed = await newest(lists, channel(player), below, count)
    if invitations:
        listed += await newest(lists, _invitations_key(player), below, count)
    # The player may have accepted between the two reads, so a match could be in both lists.
    return sorted(dict(listed).items(), key=lambda row: -row[1])[:count]


def glance(player: str, count: int, invitations: bool) -> list[Command]:
    """Commands whose replies change whenever the first `count` of the player's list do."""
    keys = [channel(player), _invitations_key(player)] if invitations else [channel(player)]
    return [newest_command(key, None, count) for key in keys]


def _invitations_key(player: str) -> str:
    return f"invitations-of:{player}"
