"""Streams as use cases see them: written to the log, and read from Redis where it can answer."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from eventsourcing.persistence import Notification

from domain.streams.topics import decode_event
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from projections.copies.streams import Diverged, StreamCopies
from projections.redis.keyspace import Keyspace, RedisAway
from projections.redis.marks import Mark
from service.store.database import DatabaseUnavailable
from service.store.log import Conflict, Log
from service.telemetry import metrics

logger = logging.getLogger(__name__)


class Streams:
    def __init__(self, log: Log, keyspace: Keyspace, copies: StreamCopies) -> None:
        self._log = log
        self._keyspace = keyspace
        self._copies = copies
        keyspace.log_position = log.last_position

    async def read(self, stream: str, *, often_empty: bool = False) -> list[Event]:
        """All of a short stream. With `often_empty`, Redis remembers that there is nothing, too."""
        with suppress(RedisAway):
            if (states := await self._copies.events(stream)) is not None:
                return [decode_event(state) for state in states]
        generation = self._keyspace.generation
        stored = [event.state for event in await self._log.stored(stream)]
        if stored or often_empty:
            await self.fill(stream, generation, stored)
        return [decode_event(state) for state in stored]

    async def change(
        self, stream: str, decide: Callable[[list[Event]], Awaitable[Event | None]]
    ) -> list[Event]:
        """Appends what `decide` makes of the stream so far, deciding again after a conflict.

        Returns the whole stream. `decide` returns None if there is nothing to add.
        """
        tried = None
        while True:
            stored = await self._log.stored(stream)
            if stored == tried:  # No rival caused that conflict, so it would come again.
                problem = "Part of the log is damaged. Ask the operator to audit it."
                raise Refusal(Code.INTERNAL, problem)
            tried, events = stored, [decode_event(event.state) for event in stored]
            event = await decide(events)
            if event is None:
                return events
            with suppress(Conflict):
                await self.append(event)
                return [*events, event]

    async def append(self, event: Event) -> None:
        """Commits, then projects. Raises `Conflict` if that version is taken."""
        committed = await self._log.append([event])
        await (self.project(committed[0]) if committed else self.project_found(event))

    async def project(self, committed: Notification, snapshot: bytes = b"") -> None:
        stream, version = str(committed.originator_id), committed.originator_version
        mark = Mark.at(committed.id, committed.state)
        await self.extend(stream, version, [committed.state], snapshot, mark)

    async def project_found(self, event: Event, snapshot: bytes = b"") -> None:
        """For an event that was in the log already: its writer may have died, or lost the reply.

        It copies the stream's latest, since an old event alone could pass for the whole stream.
        Its position is unknown, so lists wait for the end of the log.
        """
        with suppress(DatabaseUnavailable):
            since = await self._log.stored(event.stream, after=event.version - 1)
            end = await self._log.tail(await self._log.last_position(), 1)
            if since and end:
                version, mark = since[-1].originator_version, Mark.at(end[0].id, end[0].state)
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
        """Never fails: the follower repairs what Redis misses."""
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
        """The log wins: nothing that this generation holds is served again."""
        logger.warning("Redis disagrees with the log, as after a restore. Starting it afresh.")
        metrics.HISTORY_CHANGED.inc()
        with suppress(RedisAway):
            await self._keyspace.retire(generation)

    async def _copy(self, write: Awaitable[None]) -> None:
        try:
            await write
        except RedisAway:
            pass
        except Diverged:
            await self.disown_redis(self._keyspace.generation)
