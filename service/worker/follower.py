"""Tails the log: repairs what a writer did not project, and keeps the lists."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress

from eventsourcing.persistence import Notification
from msgspec.structs import replace

from domain.match.outline import MatchStatus
from domain.streams.player import PlayerErased, player_stream
from projections.copies.streams import Diverged, StreamCopies
from projections.index.changes import Change, Unreadable
from projections.index.players import gone_but_seated, half_erased
from projections.lists import commands_for
from projections.lists.agenda import Chore
from projections.lists.store import FOLLOWER_CHANNEL, Command, ListStore, Progress
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.marks import Mark
from projections.redis.signals import Signals
from service.matches.written import Written
from service.store.database import DatabaseUnavailable
from service.store.index import Index
from service.store.log import Log
from service.store.lull import Lull
from service.store.streams import Streams
from service.telemetry import metrics
from service.usecases.players.erasing import Erasing
from service.worker.refill import Refill
from service.worker.tailing import Tail, holds, mark_of

_BATCH = 500
_PLAYERS = player_stream("")
_BUSY_POLL_SECONDS = 0.2
_IDLE_POLL_SECONDS = 0.3
_COMMANDS_AT_ONCE = 200


class Follower:
    def __init__(
        self,
        log: Log,
        streams: Streams,
        keyspace: Keyspace,
        copies: StreamCopies,
        lists: ListStore,
        signals: Signals,
        erasing: Erasing,
        index: Index,
        refill: Refill,
        written: Written,
        lull: Lull,
    ) -> None:
        self._log = log
        self._streams = streams
        self._keyspace = keyspace
        self._copies = copies
        self._lists = lists
        self._signals = signals
        self._erasing = erasing
        self._name = secrets.token_hex(8)
        self._index = index
        self._refill = refill
        self._lull = lull
        self._tail = Tail(log, written)
        self._swept = ""
        self._caught_up_at = time.monotonic()

    async def run(self) -> None:
        """Follows the log for ever. A failure is tried again from the same position."""
        hurry = asyncio.Event()
        try:
            with self._signals.listening(FOLLOWER_CHANNEL, lambda _: hurry.set()):
                while True:
                    hurry.clear()
                    followed = 0
                    try:
                        followed = await self.step()
                    except (RedisAway, DatabaseUnavailable):
                        pass
                    finally:
                        metrics.PROJECTION_LAG.set(time.monotonic() - self._caught_up_at)
                    if followed:
                        self._lull.end()
                    if followed < _BATCH:
                        pause = _BUSY_POLL_SECONDS if followed else _IDLE_POLL_SECONDS
                        await self._lull.pause(hurry, pause)
        finally:
            await self.step_down()

    async def step_down(self) -> None:
        with suppress(RedisAway):
            await self._lists.step_down(self._name)

    async def step(self) -> int:
        """Follows one batch, if no other follower leads. Returns the number of its events."""
        progress = await self._lists.lead(self._name)
        if progress is None:
            self._caught_up_at = time.monotonic()
            return 0
        if not progress.followed.position and await self._refill_lists(progress):
            return _BATCH
        batch = await self._read_batch(progress)
        if batch is None:
            await self._streams.disown_redis(progress.generation)
            return _BATCH
        at_log_end = len(batch) < _BATCH
        try:
            if batch or not progress.is_built:
                await self._follow(progress, batch, at_log_end)
        except Diverged:
            await self._streams.disown_redis(progress.generation)
            return _BATCH
        if at_log_end:
            self._caught_up_at = time.monotonic()
        if self._swept != progress.generation:
            await self._keyspace.sweep()
            self._swept = progress.generation
        return len(batch)

    async def _refill_lists(self, start: Progress) -> bool:
        """Fills empty lists from the index. False if they must follow the log from its start."""
        if start.followed.fingerprint:  # A refill was cut short, and what it wrote may be stale.
            await self._keyspace.retire(start.generation)
            return True
        if not (unfinished := await self._refill.unfinished()):
            return False
        # The events before the index's mark are skipped, so a copy that lacks one would stay stale.
        await self._copies.drop_all()
        commands: list[Command] = []
        async for changes in self._refill.changes(unfinished):
            commands += commands_for(changes)
            self._tail.remember(change.after for change in changes if change.after)
            await self._lists.lead(self._name)
        for player in await self._index.glance(gone_but_seated):
            commands.append(("ZADD", Chore.GONE.value, 0, player))
        for player in await self._index.glance(half_erased):
            await self._erasing.remove_words(player)
        refilling = Mark(0, secrets.token_hex(8))
        for at in range(0, len(commands), _COMMANDS_AT_ONCE):
            some = commands[at : at + _COMMANDS_AT_ONCE]
            if not await self._lists.advance(start, refilling, False, some):
                return True
            start = start._replace(followed=refilling)
            await self._lists.lead(self._name)
        await self._lists.advance(start, unfinished.mark, False, ())
        return True

    async def _read_batch(self, progress: Progress) -> Sequence[Notification] | None:
        """The next events, or None if the log no longer holds what Redis has seen of it."""
        followed, head = progress.followed, progress.head
        batch = await self._tail.after(followed, _BATCH)
        if batch is not None and head.position > followed.position:
            reaches_head = bool(batch) and batch[-1].id >= head.position
            if not holds(batch if reaches_head else await self._log.tail(head.position, 1), head):
                return None
        return batch

    async def _follow(
        self, progress: Progress, batch: Sequence[Notification], at_log_end: bool
    ) -> None:
        changes = [*map(_ending_if_unreadable, await self._tail.changes(batch))]
        await self._repair(batch)
        for change in changes:
            if isinstance(change.event, PlayerErased):
                await self._erasing.remove_words(change.event.player_id)
        end = mark_of(batch[-1]) if batch else progress.followed
        commands = commands_for(changes)
        await self._lists.advance(progress, end, at_log_end, commands)

    async def _repair(self, batch: Sequence[Notification]) -> None:
        """Brings the copies that exist up to date. Any other is made when somebody asks for it."""
        by_stream: dict[str, list[Notification]] = {}
        for notification in batch:
            by_stream.setdefault(str(notification.originator_id), []).append(notification)
        versions = {stream: events[-1].originator_version for stream, events in by_stream.items()}
        behind = set(await self._copies.behind(versions))
        # A process may have cached a player whose copy has expired since, and needs the signal.
        behind |= {name for name, top in versions.items() if top > 1 and name.startswith(_PLAYERS)}
        for stream in behind:
            events = by_stream[stream]
            states = [event.state for event in events]
            # `Streams` would hide a failure here, and then nobody would repair this copy.
            await self._copies.extend(stream, events[0].originator_version, states)


def _ending_if_unreadable(change: Change) -> Change:
    """A match that is set aside leaves the lists as an abandoned one does."""
    if isinstance(change.event, Unreadable) and change.before:
        return change._replace(after=replace(change.before, status=MatchStatus.ABANDONED, waits=()))
    return change
