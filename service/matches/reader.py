"""Reads matches from Redis, and from the log on a miss or while Redis is away."""

import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from domain.match.aggregate import DamagedLog, Match, Step
from domain.match.chain import match_stream
from domain.match.entry import Entry, read_entry
from domain.values.errors import Code, Refusal
from projections.copies.snapshots import read_snapshot, snapshot_of
from projections.copies.streams import StreamCopies
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from service.limits import costs
from service.limits.inputs import checked_id, not_found
from service.limits.pacing import current_work, pause_if_due
from service.matches.loader import Loader, damaged, read_links, rewound, steps_from
from service.store.log import Log
from service.store.streams import Streams

T = TypeVar("T")

logger = logging.getLogger(__name__)


def history_changed() -> Refusal:
    return Refusal(
        Code.HISTORY_CHANGED,
        "The log no longer holds the entry that you last saw, as after a restore. "
        "Fetch the match again, and go on from there.",
    )


async def unless_spoiled(reading: Awaitable[T]) -> T | None:
    """Gives None for a match that can't be read, so that one bad row doesn't fail a whole list."""
    try:
        return await reading
    except Refusal as refusal:
        if refusal.code is Code.UNAVAILABLE:
            raise
        return None


class Reader:
    def __init__(
        self, loader: Loader, log: Log, streams: Streams, keyspace: Keyspace, copies: StreamCopies
    ) -> None:
        self._loader = loader
        self._log = log
        self._streams = streams
        self._keyspace = keyspace
        self._copies = copies

    async def latest(self, match_id: str) -> Match:
        match = await self.find(checked_id("match", match_id))
        if match is None:
            raise not_found("match")
        return match

    async def find(self, match_id: str, *, in_passing: bool = False) -> Match | None:
        """The match at its latest version, if it exists.

        With `in_passing`, as for a list, a match that is over is not copied into Redis.
        """
        with suppress(RedisAway):
            try:
                if match := await self._from_redis(match_id):
                    return match
            except (DamagedLog, ValueError):
                await self._copies.drop(match_stream(match_id))
        return await self.from_log(match_id, in_passing=in_passing)

    async def from_log(self, match_id: str, *, in_passing: bool = False) -> Match | None:
        """Reads from the log.

        A damaged match is given up to the damage, so it can still be audited.
        """
        stream, generation = match_stream(match_id), self._keyspace.generation
        states = [event.state for event in await self._log.stored(stream)]
        if not states:
            return None
        match = None
        try:
            async for step in _paced(await self._loader.blank(states[0]), states):
                match = step.match
        except DamagedLog as damage:
            logger.error("The log of match %s is damaged: %s.", match_id, damage)
            if match is None:
                raise damaged(damage) from None
            return replace(match, is_damaged=True)
        if match is not None and not (in_passing and match.outline.is_over):
            await self._streams.fill(stream, generation, states, snapshot_of(match))
        return match

    async def at(self, later: Match, version: int) -> Match:
        """Replays the match up to one of its versions, 0 included."""
        if version == later.version:
            return later
        blank = rewound(later)
        if version == 0:
            return blank
        return (await _last(blank, await self._states(blank, 0, version))).match

    async def logged_step(self, later: Match, version: int) -> Step:
        """Reads one step from the log itself, for an answer that must not rest on a copy."""
        stored = await self._log.stored(match_stream(later.id), until=version)
        if len(stored) < version:
            raise history_changed()
        return await _last(rewound(later), [event.state for event in stored])

    async def require_logged(self, match: Match) -> None:
        """Raises HISTORY_CHANGED unless the log itself holds this version."""
        stored = await self._log.stored(match_stream(match.id), match.version - 1, match.version)
        _require_start_at(match, [event.state for event in stored])

    async def entries(self, match: Match, after: int, until: int) -> list[Entry]:
        if until <= after:
            return []
        found: list[Entry] = []
        try:
            for link in read_links(await self._states(match, after, until), after):
                found.append(read_entry(match.game, link))
                await pause_if_due()
        except (DamagedLog, ValueError):
            raise damaged(DamagedLog(after + len(found) + 1, "can't be read")) from None
        return found

    async def steps_after(self, match: Match, until: int | None = None) -> list[Step]:
        """What follows `match`, up to a version that is known to exist or else to the latest.

        Raises HISTORY_CHANGED if the log no longer holds `match`, or that version.
        """
        if match.version == 0:
            return await _fold(match, await self._states(match, 0, until or 1))
        stream, after = match_stream(match.id), match.version - 1
        fewest = 1 if until is None else until - after
        with suppress(RedisAway, DamagedLog):
            states = await self._copies.events(stream, after, until)
            if states is None:
                await self.from_log(match.id)  # This copies it into Redis for the next read.
            elif len(states) >= fewest and _starts_at(match, states):
                return [step async for step in _paced(match, states[1:])]
        states = [event.state for event in await self._log.stored(stream, after, until)]
        _require_start_at(match, states)
        if len(states) < fewest:
            raise history_changed()
        return await _fold(match, states[1:])

    async def _states(self, match: Match, after: int, until: int) -> Sequence[bytes]:
        """Reads entries that are known to exist, from Redis or else from the log."""
        stream = match_stream(match.id)
        with suppress(RedisAway):
            states = await self._copies.events(stream, after, until)
            if states is not None and len(states) == until - after:
                return states
        stored = await self._log.stored(stream, after, until)
        if len(stored) < until - after:
            raise history_changed()
        return [event.state for event in stored]

    async def _from_redis(self, match_id: str) -> Match | None:
        copy = await self._copies.latest(match_stream(match_id))
        if copy is None:
            return None
        if copy.snapshot is None:
            match = await self._loader.blank(copy.states[0])
        else:
            snapshot = read_snapshot(copy.snapshot)
            match = snapshot.match(*await self._loader.game_and_edition(snapshot.outline))
        async for step in _paced(match, copy.states):
            match = step.match
        return match


async def _paced(match: Match, states: Sequence[bytes]) -> AsyncIterator[Step]:
    """Replays entries without holding the event loop, and charges the request for them."""
    work = current_work()
    for step in steps_from(match, states):
        work.folding_points += costs.FOLDED_ENTRY.points
        yield step
        if not work.has_time:
            await work.wait_for_time()


async def _fold(match: Match, states: Sequence[bytes]) -> list[Step]:
    try:
        return [step async for step in _paced(match, states)]
    except DamagedLog as damage:
        raise damaged(damage) from None


async def _last(match: Match, states: Sequence[bytes]) -> Step:
    """The last of the steps. It keeps no earlier one, since many replays may run at once."""
    try:
        async for step in _paced(match, states):
            last = step
    except DamagedLog as damage:
        raise damaged(damage) from None
    return last


def _require_start_at(match: Match, logged: Sequence[bytes]) -> None:
    try:
        if not _starts_at(match, logged):
            raise history_changed()
    except DamagedLog as damage:
        raise damaged(damage) from None


def _starts_at(match: Match, states: Sequence[bytes]) -> bool:
    return bool(states) and next(read_links(states, match.version - 1)).hash == match.outline.hash
