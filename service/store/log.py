"""The log, from the event loop: appends commit in groups, and nothing blocks."""

import asyncio
import math
import time
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from eventsourcing.persistence import (
    DataError,
    EventStore,
    IntegrityError,
    Notification,
    PersistenceError,
    StoredEvent,
)

from domain.values.events import Event
from projections.redis.marks import Mark
from service.store.database import (
    PATIENCE_SECONDS,
    Database,
    DatabaseThreads,
    DatabaseUnavailable,
    deadline,
)
from service.store.drivers.mapper import StructMapper
from service.store.groups import Group, Groups, Outcome

EventT = TypeVar("EventT", bound=Event)


class Conflict(Exception):
    """The stream has moved on, or is not what the event was built on. Nothing was stored."""


class Log:
    def __init__(self, database: Database, readers: DatabaseThreads) -> None:
        self.is_failing = False
        """Whether the last append or rehearsal found the database unavailable."""
        self.appended_at = -math.inf
        """When events were last committed, by `time.monotonic`."""
        self.has_appended = asyncio.Event()
        self._database = database
        self._recorder = database.recorder
        self._events = EventStore(StructMapper(), database.recorder)
        self._readers = readers
        self._committer = DatabaseThreads(1, "commit")
        self._groups = Groups(self._commit)

    async def append(self, events: Sequence[Event]) -> list[Notification]:
        """Returns once all of `events` are durable. Raises `Conflict` if none was stored.

        The result is empty if the very same events turned out to be there already.
        """
        return await self._groups.add(events)

    async def confirm_durable(self) -> None:
        """Waits until all that can be read is on the standbys too.

        Call it before an answer that rests on events which this request found and did not append.
        Postgres shows a commit whose wait for a standby was cut short, and a failover can lose it.
        """
        await self._committer.run(self._database.confirm_durable)

    async def rehearse(self, *, with_rows: bool) -> None:
        """Tries an append without storing anything.

        Raises `DatabaseUnavailable` if it would fail.
        """

        def rehearsal() -> None:
            # `is_failing` is read and set on the thread, so that each try knows of the one before.
            has_rows = with_rows or self.is_failing
            try:
                self._database.rehearse_append(with_rows=has_rows)
            except PersistenceError:
                self.is_failing = True
                raise
            if has_rows:  # Otherwise an append may have met a full disk meanwhile.
                self.is_failing = False

        await self._committer.run(rehearsal)

    async def stored(
        self, stream: str, after: int = 0, until: int | None = None
    ) -> Sequence[StoredEvent]:
        return await self._readers.run(
            partial(self._recorder.select_events, stream, gt=after, lte=until)
        )

    async def first(self, stream: str, kind: type[EventT]) -> EventT | None:
        found = await self._readers.run(lambda: list(self._events.get(stream, lte=1)))
        return found[0] if found and isinstance(found[0], kind) else None

    async def last(self, stream: str) -> Event | None:
        found = await self._readers.run(lambda: list(self._events.get(stream, desc=True, limit=1)))
        return found[0] if found and isinstance(found[0], Event) else None

    async def tail(self, start: int, limit: int) -> Sequence[Notification]:
        """Events of all streams in commit order, from position `start` on. Positions have gaps."""
        return await self._readers.run(partial(self._recorder.select_notifications, start, limit))

    async def has_any(self, topics: Sequence[str], after: int, until: int) -> bool:
        """Whether an event between these positions has one of the topics."""
        select = partial(self._recorder.select_notifications, after + 1, 1, until, topics)
        return bool(await self._readers.run(select))

    async def last_position(self) -> int:
        return await self._readers.run(self._recorder.max_notification_id) or 0

    async def end(self) -> Mark:
        found = await self.tail(await self.last_position(), 1)
        return Mark.at(found[0].id, found[0].state) if found else Mark()

    async def holds(self, mark: Mark) -> bool:
        return [Mark.at(one.id, one.state) for one in await self.tail(mark.position, 1)] == [mark]

    async def close(self) -> None:
        await self._groups.drain()
        await self._database.stop_appending()
        self._committer.close()

    async def _commit(self, group: Group) -> list[Outcome]:
        deadline.set(time.monotonic() + PATIENCE_SECONDS)
        stored = [[*map(self._events.mapper.to_stored_event, events)] for events in group]
        try:
            with self._committer.reporting():
                outcomes = await self._commit_or_split(stored)
        except DatabaseUnavailable:
            self.is_failing = True
            raise
        self.is_failing = False
        return outcomes

    async def _commit_or_split(self, group: Sequence[Sequence[StoredEvent]]) -> list[Outcome]:
        """Splits a group in which one append is refused, so that the others still commit."""
        try:
            positions = iter(await self._database.append([*chain(*group)]))
        except (IntegrityError, DataError) as error:
            if half := len(group) // 2:
                first = await self._commit_or_split(group[:half])
                return first + await self._commit_or_split(group[half:])
            if isinstance(error, DataError):  # Such as a NUL, for Postgres.
                return [error]
            is_stored = partial(self._is_stored, group[0][0])
            return [[] if await self._committer.run(is_stored, deadline.get()) else Conflict()]
        self.appended_at = time.monotonic()
        self.has_appended.set()
        return [[Notification(**vars(one), id=next(positions)) for one in some] for some in group]

    def _is_stored(self, event: StoredEvent) -> bool:
        """Whether the log has this very event, as it does after a commit whose reply was lost."""
        before = event.originator_version - 1
        found = self._recorder.select_events(event.originator_id, gt=before, limit=1)
        if not found or found[0] != event:
            return False
        self._database.confirm_durable()
        return True
