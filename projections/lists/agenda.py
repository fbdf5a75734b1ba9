"""The matches in which the server will have to act, by time. Workers share it by claiming.

Its times come from the log alone. A worker adds the waits from its settings, so changing one needs
no rebuild. The list only says where to look: what is due is decided on the match itself.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from domain.match.chain import Link
from domain.match.commands import Actor
from domain.match.entry import read_outline_entry
from domain.match.outline import MatchStatus, Outline
from domain.streams.player import PlayerBanned, PlayerErased, player_of
from domain.values.events import Event
from projections.index.changes import Change
from projections.index.times import milliseconds
from projections.lists.lobby import is_listed
from projections.lists.store import Command, ListStore
from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script

BOTS_CHANNEL = "bots"
# The worker that made the last entry makes the next bot move too, so the others wait a little.
_HEAD_START_MILLISECONDS = 1000
_FAR_AHEAD_MILLISECONDS = 20_000


class Chore(StrEnum):
    BOT = "due:bot"
    CLOCK = "due:clock"
    UNFILLED = "due:unfilled"
    OPENING = "due:opening"
    IDLE = "due:idle"
    HOSTLESS = "due:hostless"
    GONE = "due:gone"
    """Unlike the other chores, this lists players who were erased or banned, not matches."""


class Claim(NamedTuple):
    match_ids: list[str]
    next_time: int | None


# A claim only moves a match to a later time, so it comes up again if its worker is killed. The
# follower overwrites that time at the match's next entry. Nothing is claimed while the agenda is
# being rebuilt, since its entries may be long past.
_CLAIM = Script("""
    if not redis.call('GET', prefix .. 'built') then return end
    local key = prefix .. args[1]
    local due = redis.call('ZRANGEBYSCORE', key, '-inf', args[2], 'LIMIT', 0, args[3])
    if args[5] and #due == 0 then
        due = redis.call('ZRANGEBYSCORE', key, args[5], '+inf', 'LIMIT', 0, args[3])
    end
    for _, match in ipairs(due) do redis.call('ZADD', key, args[4], match) end
    return {due, redis.call('ZRANGE', key, 0, 0, 'WITHSCORES')}
""")


def awaited_bot(outline: Outline) -> int | None:
    return next((w.seat for w in outline.waits if outline.seats[w.seat].played_by_bot), None)


def chores(outline: Outline) -> dict[Chore, int]:
    """Each chore's time: the deadline if there is one, and otherwise when the waiting began."""
    at = milliseconds(outline.at)
    if outline.is_over:
        return {}
    if deadline := outline.opening_deadline:
        return {Chore.OPENING: milliseconds(deadline)}
    if outline.status is MatchStatus.WAITING:
        hostless = {Chore.HOSTLESS: milliseconds(outline.created_at)} if is_listed(outline) else {}
        return {Chore.UNFILLED: at, **hostless}
    deadlines = [milliseconds(wait.deadline) for wait in outline.waits if wait.deadline]
    found = {Chore.CLOCK: min(deadlines)} if deadlines else {Chore.IDLE: at}
    if awaited_bot(outline) is not None:
        found[Chore.BOT] = at
    return found


def project(changes: Sequence[Change]) -> list[Command]:
    first: dict[str, Outline] = {}
    last: dict[str, tuple[Event, Outline]] = {}
    for _, event, before, after, _ in changes:
        if before is not None and after is not None:
            first.setdefault(before.id, before)
            last[after.id] = event, after
    commands: list[Command] = []
    for match_id, (event, outline) in last.items():
        were, are = chores(first[match_id]), chores(outline)
        if Chore.BOT in are and not _is_by_a_player(event):
            are[Chore.BOT] += _HEAD_START_MILLISECONDS
        commands += [("ZREM", chore.value, match_id) for chore in were if chore not in are]
        commands += [("ZADD", chore.value, time, match_id) for chore, time in are.items()]
    for change in changes:
        if isinstance(change.event, (PlayerErased, PlayerBanned)):
            commands.append(("ZADD", Chore.GONE.value, 0, player_of(change.event)))
    if any(awaited_bot(outline) is not None for _, outline in last.values()):
        commands.append(("PUBLISH", BOTS_CHANNEL, ""))
    return commands


def _is_by_a_player(event: Event) -> bool:
    return isinstance(event, Link) and read_outline_entry(event).body.by is Actor.PLAYER


async def claim(
    keyspace: Keyspace, chore: Chore, until: int, most: int, again_at: int
) -> Claim | None:
    """Claims matches that are due by `until` for this worker alone. None during a rebuild."""
    # A bot's turn is listed at its entry's time, so one far in the future was stamped by a machine
    # whose clock was fast.
    misdated = [until + _FAR_AHEAD_MILLISECONDS] if chore is Chore.BOT else []
    found = await keyspace.run(_CLAIM, chore.value, until, most, again_at, *misdated)
    if found is None:
        return None
    due, earliest = found
    next_time = int(float(earliest[1])) if earliest else None
    return Claim([match_id.decode() for match_id in due], next_time)


async def postpone(lists: ListStore, chore: Chore, match_id: str, time: int) -> None:
    await lists.run(("ZADD", chore.value, "XX", "GT", time, match_id))


async def strike_off(lists: ListStore, chore: Chore, member: str) -> None:
    await lists.run(("ZREM", chore.value, member))


async def running_clocks(lists: ListStore) -> list[str]:
    """The ids of the matches with a running clock, the nearest deadline first."""
    (found,) = await lists.read(("ZRANGE", Chore.CLOCK.value, 0, -1))
    return [match_id.decode() for match_id in found]
