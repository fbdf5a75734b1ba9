"""Streams as use cases see them: written to the log, and read from Redis where it can answer."""

import logging
import time
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import suppress
from functools import partial

from eventsourcing.persistence import Notification

from domain.streams.topics import decode_event, encode_event
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from projections.copies.streams import Diverged, StreamCopies
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.marks import Mark
from service.store.changing import Decide, change_stream, is_lost, salvaged
from service.store.database import DatabaseUnavailable
from service.store.heads import Head, Heads
from service.store.log import Conflict, Log
from service.store.rewind_alarm import RewindAlarm
from service.store.rows.text_rows import LONGEST_UNSETTLED_SECONDS, TextRow, TextRows
from service.telemetry import metrics

logger = logging.getLogger(__name__)


class DamagedStream(Refusal, ValueError):
    def __init__(self, stream: str) -> None:
        kind = stream.partition(":")[0]
        super().__init__(
            Code.INTERNAL, f"The log is damaged ({kind}). Ask the operator to audit it."
        )


class Streams:
    def __init__(
        self,
        log: Log,
        heads: Heads,
        text_rows: TextRows,
        keyspace: Keyspace,
        copies: StreamCopies,
        alarm: RewindAlarm,
    ) -> None:
        self._log = log
        self._heads = heads
        self._text_rows = text_rows
        self._keyspace = keyspace
        self._copies = copies
        self._alarm = alarm

    async def read(self, stream: str, *, after: int = 0, often_empty: bool = False) -> list[Event]:
        """Reads a short stream to its end. With `often_empty`, Redis caches that it is empty."""
        with suppress(RedisAway):
            if (states := await self._copies.events(stream, after)) is not None:
                return _decoded(stream, states)
        generation = self._keyspace.generation
        stored = [event.state for event in await self._log.stored(stream)]
        if stored or often_empty:
            await self.fill(stream, generation, stored)
        return _decoded(stream, stored[after:])

    async def salvage(self, stream: str) -> list[Event]:
        """Reads a stream that is often empty, passing over damage. An audit tells of that."""
        try:
            return await self.read(stream, often_empty=True)
        except DamagedStream:
            return salvaged(stream, await self._log.stored(stream))

    async def logged(self, stream: str) -> list[Event]:
        """All of a short stream from the log itself, for an answer that must not rest on a copy."""
        return _decoded(stream, [event.state for event in await self._log.stored(stream)])

    async def last(self, stream: str) -> Event | None:
        """The latest event of a stream of any length, from the log itself."""
        return await self._log.last(stream)

    async def log_end(self) -> Mark:
        return await self._log.end()

    async def log_holds(self, mark: Mark) -> bool:
        return await self._log.holds(mark)

    def heads(self, prefix: str = "") -> AsyncIterator[Head]:
        return self._heads.starting_with(prefix)

    async def change(
        self, stream: str, decide: Decide, words: TextRow | None = None, *, salvaging: bool = False
    ) -> list[Event]:
        """Appends what `decide` makes of the stream so far, and returns the whole stream.

        `words` are personal text that the new events refer to. They are stored only with them.
        """
        append = partial(self.append, words=words)
        events, is_new = await change_stream(self._log, stream, decide, append, salvaging=salvaging)
        if events and not is_new:  # An earlier attempt may have died before it reached Redis.
            await self.confirm_durable()
            if not any(map(is_lost, events)):
                await self.extend(stream, 1, [*map(encode_event, events)])
        return events

    async def append(self, events: Sequence[Event], words: TextRow | None = None) -> None:
        """Commits all of `events` and tells Redis, or raises `Conflict`."""
        committed = await self.commit(events, words)
        for notification in committed:
            await self.project(notification)
        for event in () if committed else events:
            await self.project_found(event)

    async def commit(
        self, events: Sequence[Event], words: TextRow | None = None
    ) -> list[Notification]:
        """Stores all of `events` and `words`, or none and raises `Conflict`. Redis is not told."""
        if words is None:
            return await self._log.append(events)
        if self._log.is_failing:  # Words that can't commit would tie up the readers' threads.
            await self._log.rehearse(with_rows=True)
        digest, started = words.digest.encode(), time.monotonic()
        event = next((one for one in events if digest in encode_event(one)), events[0])
        store_words = partial(self._text_rows.insert, words, event.stream, event.version)
        await store_words()
        try:
            committed = await self._log.append(events)
        except Conflict:  # After any other failure, a worker finds out what became of the event.
            await self._text_rows.delete(words.digest)
            raise
        if time.monotonic() - started > LONGEST_UNSETTLED_SECONDS / 2:  # The process was frozen.
            await store_words()
        return committed

    async def confirm_durable(self) -> None:
        """Waits for the standbys.

        Call it before acknowledging a command that was already logged.
        """
        await self._log.confirm_durable()

    async def project(
        self, committed: Notification, snapshot: bytes = b"", receipt: str = ""
    ) -> None:
        stream, version = str(committed.originator_id), committed.originator_version
        mark = Mark.at(committed.id, committed.state)
        states = [committed.state]
        await self._copy(self._copies.extend(stream, version, states, snapshot, mark, receipt))

    async def project_found(self, event: Event, snapshot: bytes = b"") -> None:
        """Tells Redis of an event that was in the log already, since its writer may have died.

        It copies the stream's latest, since an old event alone could pass for the whole stream.
        Its position is unknown, so lists wait for the end of the log.
        """
        with suppress(DatabaseUnavailable):
            since = await self._log.stored(event.stream, after=event.version - 1)
            if since:
                version, mark = since[-1].originator_version, await self._log.end()
                snapshot = snapshot if version == event.version else b""
                await self.extend(event.stream, version, [since[-1].state], snapshot, mark)

    async def extend(
        self,
        stream: str,
        first: int,
        states: Sequence[bytes],
        snapshot: bytes = b"",
        mark: Mark | None = None,
    ) -> None:
        """Adds events to Redis's copy.

        It never fails, since the follower repairs what is missed.
        """
        await self._copy(self._copies.extend(stream, first, states, snapshot, mark))

    async def fill(
        self, stream: str, generation: str, states: Sequence[bytes], snapshot: bytes = b""
    ) -> None:
        if not self._keyspace.is_up:
            return
        await self._copy(self._copies.fill(stream, generation, states, snapshot))
        # The follower may have passed a newer event while there was no copy to repair.
        if newer := await self._log.stored(stream, after=len(states)):
            await self.extend(stream, len(states) + 1, [event.state for event in newer])

    async def disown_redis(self, generation: str) -> None:
        """Retires a generation of keys that disagrees with the log, so it is never served again."""
        logger.warning("Redis disagrees with the log, as after a restore. Starting it afresh.")
        metrics.HISTORY_CHANGED.inc()
        await self._alarm.sound()
        with suppress(RedisAway):
            await self._keyspace.retire(generation)

    async def start_redis_afresh(self) -> None:
        """Starts a new, empty generation of keys. Raises `RedisAway`."""
        await self._keyspace.retire(self._keyspace.generation)

    async def _copy(self, write: Awaitable[None]) -> None:
        try:
            await write
        except RedisAway:
            pass
        except Diverged:
            await self.disown_redis(self._keyspace.generation)


def _decoded(stream: str, states: Sequence[bytes]) -> list[Event]:
    try:
        return [*map(decode_event, states)]
    except (ValueError, RecursionError):
        raise DamagedStream(stream) from None
