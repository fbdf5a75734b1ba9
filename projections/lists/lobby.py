"""The public matches that have a free seat, the last one opened first.

A host's tables beyond the latest few are listed after everyone else's, so that no host can fill
the lobby.
"""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence

from domain.match.commands import Visibility
from domain.match.outline import MatchStatus, Outline
from projections.index.changes import Change
from projections.index.search import Listed
from projections.lists.pages import newest
from projections.lists.store import Command, ListStore

FRONT_ROWS_PER_HOST = 3
_BACK = 10**14
"""Added to the cursor of a match that comes after everyone else's."""
_ROWS_AT_ONCE = 250
_BLOCKS_KEY = "changed:blocks"


def channel(game_id: str | None) -> str:
    """The lobby's channel, which is also its key. A `game_id` of None means all games."""
    return "lobby" if game_id is None else f"lobby:{game_id}"


def is_listed(outline: Outline) -> bool:
    return (
        outline.status is MatchStatus.WAITING
        and outline.opened.visibility is Visibility.PUBLIC
        and any(seat.player is None and seat.reserved_for is None for seat in outline.seats)
    )


def project(changes: Sequence[Change]) -> list[Command]:
    commands: list[Command] = []
    last_changes: dict[str, int] = {}
    for position, _, before, after, _ in changes:
        if before is None or after is None or not (is_listed(before) or is_listed(after)):
            continue
        for key in (channel(None), channel(after.opened.game_id)):
            last_changes[key] = position
            commands += _relisting(key, position, _row(before), _row(after))
        commands.append(("ZREM", _hosted_key(_host(before)), after.id))
        if is_listed(after):
            commands.append(("ZADD", _hosted_key(_host(after)), position, after.id))
    for key, position in last_changes.items():
        commands += [("SET", f"changed:{key}", position), ("PUBLISH", key, "")]
    return commands


async def read(lists: ListStore, game_id: str | None, below: int | None, count: int) -> Listed:
    front, back = await _in_two_parts(lists, channel(game_id), below, count)
    if below is not None and below >= _BACK:
        return [row for row in back if row[1] < below][:count]
    return (front + back)[:count]


async def count_hosted(lists: ListStore, host: str) -> int:
    """How many tables the host has in the lobby. It doesn't wait for the lists to catch up."""
    _, (count,) = await lists.run(("ZCOUNT", _hosted_key(host), "-inf", "+inf"))
    return int(count)


def glance(game_id: str | None) -> list[Command]:
    """Commands whose replies change with every entry in a listed match, and with every block."""
    return [("GET", f"changed:{channel(game_id)}"), ("GET", _BLOCKS_KEY)]


async def note_blocks_changed(lists: ListStore, game_ids: Iterable[str]) -> None:
    """Has every live lobby read again, since blocks are not in the log. Raises `RedisAway`."""
    signals = (("PUBLISH", channel(game_id), "") for game_id in (None, *game_ids))
    await lists.run(("SET", _BLOCKS_KEY, secrets.token_hex(8)), *signals)


async def _in_two_parts(
    lists: ListStore, key: str, below: int | None, count: int
) -> tuple[Listed, Listed]:
    """Splits the lobby into each host's latest tables and the rest.

    It reads from the top, to count each host's rows, until the first part alone fills the page.
    """
    front: Listed = []
    back: Listed = []
    hosted: Counter[str] = Counter()
    reached = None
    while len(front) < count or (below or 0) >= _BACK:
        rows = await newest(lists, key, reached, _ROWS_AT_ONCE)
        for row, reached in rows:
            match_id, _, host = row.partition(" ")
            hosted[host] += 1
            if hosted[host] > FRONT_ROWS_PER_HOST:
                back.append((match_id, reached + _BACK))
            elif below is None or reached < below:
                front.append((match_id, reached))
        if len(rows) < _ROWS_AT_ONCE:
            break
    return front, back


def _relisting(key: str, position: int, old: str | None, new: str | None) -> list[Command]:
    removal: list[Command] = [("ZREM", key, old)] if old and old != new else []
    return removal if new is None else [*removal, ("ZADD", key, "NX", position, new)]


def _row(outline: Outline) -> str | None:
    return f"{outline.id} {_host(outline)}" if is_listed(outline) else None


def _host(outline: Outline) -> str:
    """The host's player id, or an empty text before the first entry."""
    return outline.seats[outline.host].player or ""


def _hosted_key(host: str) -> str:
    return f"hosted-by:{host}"
