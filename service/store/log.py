"""The log, from the event loop: appends commit in groups, and nothing blocks."""

import math
import time
from collections.abc import Callable, Sequence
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
from service.store.database import PATIENCE_SECONDS, Database, DatabaseThreads, deadline
from service.store.drivers.mapper import StructMapper
from service.store.groups import Group, Groups, Outcome

T = TypeVar("T")
EventT = TypeVar("EventT", bound=Event)


class Conflict(Exception):
    """The stream has moved on, or is not what the event was built on. Nothing was stored."""


class Log:
    def __init__(self, database: Database, readers: DatabaseThreads) -> None:
        self.is_failing = False
        """Whether the last append or rehearsal found the database unavailable."""
        self.appended_at = -math.inf
        """When events were last committed, by `time.monotonic`."""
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
        """For an answer that rests on events which this request found and did not append.

        Postgres shows a commit whose wait for a standby was cut short, and a failover can lose it.
        """
        await self._committer.run(self._database.confirm_durable)

    async def rehearse(self, *, with_rows: bool) -> None:
        """Raises `DatabaseUnavailable` if an append would."""

        def rehearsal() -> None:  # An append may have failed while this waited for the thread.
            self._database.rehearse_append(with_rows=with_rows or self.is_failing)

        await self._write(rehearsal)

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

    async def tail(
        self, start: int, limit: int, topics: Sequence[str] = ()
    ) -> Sequence[Notification]:
        """Events of all streams in commit order, from position `start` on. Positions have gaps."""
        return await self._readers.run(
            partial(self._recorder.select_notifications, start, limit, topics=topics)
        )

    async def last_position(self) -> int:
        return await self._readers.run(self._recorder.max_notification_id) or 0

    async def close(self) -> None:
        await self._groups.drain()
        self._committer.close()

    async def _commit(self, group: Group) -> list[Outcome]:
        """The usual commit stays on the event loop, since a thread would vie for the GIL."""
        until = time.monotonic() + PATIENCE_SECONDS
        deadline.set(until)
        stored = [[*map(self._events.mapper.to_stored_event, events)] for events in group]
        positions = await self._database.append_promptly([*chain(*stored)])
        if positions is None:
            return await self._write(partial(self._commit_patiently, stored), until)
        self.is_failing = False
        return self._committed(stored, positions)

    async def _write(self, work: Callable[[], T], until: float | None = None) -> T:
        def noting() -> T:  # On the thread, so that the next work there already knows.
            try:
                result = work()
            except PersistenceError:
                self.is_failing = True
                raise
            self.is_failing = False
            return result

        return await self._committer.run(noting, until)

    def _commit_patiently(self, group: Sequence[Sequence[StoredEvent]]) -> list[Outcome]:
        """Tries again after a failure, and splits a group with a conflict."""
        try:
            positions = self._recorder.insert_events([*chain(*group)])
        except (IntegrityError, DataError) as error:
            if len(group) == 1 and isinstance(error, DataError):  # Such as a NUL, for Postgres.
                return [error]
            if len(group) == 1:
                return [[] if self._is_stored(group[0][0]) else Conflict()]
            half = len(group) // 2
            return self._commit_patiently(group[:half]) + self._commit_patiently(group[half:])
        return self._committed(group, positions or ())

    def _committed(
        self, group: Sequence[Sequence[StoredEvent]], positions: Sequence[int]
    ) -> list[Outcome]:
        self.appended_at = time.monotonic()
        each = iter(positions)
        return [[Notification(**vars(event), id=next(each)) for event in some] for some in group]

    def _is_stored(self, event: StoredEvent) -> bool:
        """A commit whose reply was lost is retried, and then conflicts with itself."""
        before = event.originator_version - 1
        found = self._recorder.select_events(event.originator_id, gt=before, limit=1)
        if not found or found[0] != event:
            return False
        self._database.confirm_durable()
        return True
