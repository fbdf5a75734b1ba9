"""Notices that the log has gone back in time, and holds the signed matches that it may affect.

Lost entries have shown their players' shares, so whoever saw them knows the draws to come.
"""

import asyncio
from contextlib import suppress

from domain.match.commands import Abandon, AbandonReason, Command
from domain.match.outline import Outline
from projections.index.times import milliseconds
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from projections.redis.marks import Mark
from service.store.database import DatabaseUnavailable
from service.store.lull import until_tick
from service.store.rewind_alarm import RewindAlarm
from service.store.streams import Streams
from service.store.time import Now

_LOOK_SECONDS = 0.5


class Rewinds:
    def __init__(self, lists: ListStore, streams: Streams, alarm: RewindAlarm, now: Now) -> None:
        self._lists = lists
        self._streams = streams
        self._alarm = alarm
        self._now = now
        self._seen, self._seen_at = Mark(), 0
        """The latest event that Redis told of, which shows a rewind even if Redis is lost too."""

    def require_not_held(self, outline: Outline, command: Command) -> None:
        if self._alarm.latest.stands and command != Abandon(AbandonReason.RESTORED):
            self._alarm.latest.require_not_held(outline)

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(until_tick(_LOOK_SECONDS))
            with suppress(DatabaseUnavailable):
                await self.look()

    async def look(self) -> None:
        """Raises the alarm if the log lacks an event that Redis or this process has seen."""
        began, generation, newest = milliseconds(self._now()), self._lists.keyspace.generation, None
        with suppress(RedisAway):
            progress, _ = await self._lists.run()
            generation, newest = progress.generation, max(progress.head, progress.followed)
        marks = [mark for mark in {self._seen, newest} if mark and mark.position]
        lost = {mark for mark in marks if not await self._streams.log_holds(mark)}
        # Read last, since another process raises the alarm before it drops what Redis had seen.
        alarm = await self._alarm.refresh()
        known_until = max(alarm.found, alarm.cleared or 0)
        if (newest in lost and began > known_until) or (
            self._seen in lost and self._seen_at > known_until
        ):
            await self._streams.disown_redis(generation)
        if lost:
            self._seen = Mark()
        elif newest and newest.position >= self._seen.position:
            self._seen, self._seen_at = newest, began
