"""Tails the log: repairs what a writer did not project, and keeps the lists."""

import asyncio
import logging
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress

from eventsourcing.persistence import Notification

from domain.match.chain import Link
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.streams.player import PlayerErased
from domain.streams.topics import decode_event
from projections.copies.streams import Diverged, StreamCopies
from projections.lists import PROJECTIONS
from projections.lists.store import FOLLOWER_CHANNEL, Change, Command, ListStore, Progress
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.marks import Mark
from projections.redis.signals import Signals
from service.limits.caches import Recent
from service.matches.loader import read_links
from service.store.database import DatabaseUnavailable
from service.store.log import Log
from service.store.streams import Streams
from service.telemetry import metrics
from service.usecases.erasing import Erasing

_BATCH = 500
_BUSY_POLL_SECONDS = 0.1
_IDLE_POLL_SECONDS = 0.3
_REMEMBERED_OUTLINES = 20_000

logger = logging.getLogger(__name__)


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
    ) -> None:
        self._log = log
        self._streams = streams
        self._keyspace = keyspace
        self._copies = copies
        self._lists = lists
        self._signals = signals
        self._erasing = erasing
        self._name = secrets.token_hex(8)
        # Outlines have no time limit here, since all lists would wait while one is read again.
        self._outlines: Recent[str, Outline] = Recent(_REMEMBERED_OUTLINES)
        self._swept = ""
        self._caught_up_at = time.monotonic()

    async def run(self) -> None:
        """Runs for ever. A failure is tried again from the same position; nothing is skipped."""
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
                    if followed < _BATCH:
                        pause = _BUSY_POLL_SECONDS if followed else _IDLE_POLL_SECONDS
                        with suppress(TimeoutError):
                            await asyncio.wait_for(hurry.wait(), pause)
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

    async def _read_batch(self, progress: Progress) -> Sequence[Notification] | None:
        """None if the log no longer holds what Redis has seen of it."""
        followed, head = progress.followed, progress.head
        overlap = 1 if followed.position else 0
        page = await self._log.tail(followed.position, _BATCH + overlap)
        if overlap and not _holds(page[:1], followed):
            return None
        if head.position > followed.position:
            reaches_head = bool(page) and page[-1].id >= head.position
            if not _holds(page if reaches_head else await self._log.tail(head.position, 1), head):
                return None
        return page[overlap:]

    async def _follow(
        self, progress: Progress, batch: Sequence[Notification], at_log_end: bool
    ) -> None:
        changes = [await self._change(notification) for notification in batch]
        await self._repair(batch)
        erasures = [change.event for change in changes if isinstance(change.event, PlayerErased)]
        for erasure in erasures:
            await self._erasing.remove_words(erasure.player_id)
        commands: list[Command] = []
        for project in PROJECTIONS:
            commands += await project(changes, self._lists)
        end = Mark.at(batch[-1].id, batch[-1].state) if batch else progress.followed
        await self._lists.advance(progress, end, at_log_end, commands)
        if progress.is_built:  # A rebuild meets old erasures, and changes no match.
            for erasure in erasures:
                await self._erasing.free_waiting_seats(erasure.player_id)

    async def _repair(self, batch: Sequence[Notification]) -> None:
        """Brings the copies that exist up to date. Any other is made when somebody asks for it."""
        by_stream: dict[str, list[Notification]] = {}
        for notification in batch:
            by_stream.setdefault(str(notification.originator_id), []).append(notification)
        versions = {stream: events[-1].originator_version for stream, events in by_stream.items()}
        for stream in await self._copies.behind(versions):
            events = by_stream[stream]
            states = [event.state for event in events]
            # `Streams` would hide a failure here, and then nobody would repair this copy.
            await self._copies.extend(stream, events[0].originator_version, states)

    async def _change(self, notification: Notification) -> Change:
        try:
            return await self._read_change(notification)
        except DatabaseUnavailable:
            raise
        except Exception:
            logger.error("The follower is stuck at position %d of the log.", notification.id)
            raise

    async def _read_change(self, notification: Notification) -> Change:
        event = decode_event(notification.state)
        if not isinstance(event, Link):
            return Change(notification.id, event)
        entry = read_outline_entry(event)
        before = Outline.before(entry) if event.version == 1 else await self._outline_before(event)
        after = before.after(entry)
        if after.is_over:
            self._outlines.forget(event.stream)
        else:
            self._outlines.put(event.stream, after)
        return Change(notification.id, event, before, after)

    async def _outline_before(self, link: Link) -> Outline:
        outline = self._outlines.get(link.stream)
        if outline is None or outline.hash != link.previous:
            stored = await self._log.stored(link.stream, until=link.version - 1)
            entries = [
                read_outline_entry(old) for old in read_links(event.state for event in stored)
            ]
            outline = Outline.before(entries[0])
            for entry in entries:
                outline = outline.after(entry)
        return outline


def _holds(page: Sequence[Notification], mark: Mark) -> bool:
    return any(
        Mark.at(notification.id, notification.state) == mark
        for notification in page
        if notification.id == mark.position
    )
