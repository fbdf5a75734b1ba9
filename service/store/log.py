"""The log, from the event loop: appends commit in groups, and nothing blocks."""

import asyncio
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

T = TypeVar("T")
EventT = TypeVar("EventT", bound=Event)

_LARGEST_GROUP = 256
_GATHERING_SECONDS = 0.02
_QUIET_ROUNDS = 10
"""Of the event loop: about as many as lie between one move's commit and the next one's queueing."""
_BUSY_SECONDS = 0.1

_Outcome = list[Notification] | Exception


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
        self._queue: list[tuple[Sequence[Event], asyncio.Future[list[Notification]]]] = []
        self._busy_until = 0.0
        self._committing: asyncio.Task[None] | None = None

    async def append(self, events: Sequence[Event]) -> list[Notification]:
        """Returns once all of `events` are durable. Raises `Conflict` if none was stored.

        The result is empty if the very same events turned out to be there already.
        """
        done: asyncio.Future[list[Notification]] = asyncio.get_running_loop().create_future()
        self._queue.append((events, done))
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit_queue())
        return await done

    async def confirm_durable(self) -> None:
        """For an answer that rests on events which this request found and did not append.

        Postgres shows a commit whose wait for a standby was cut short, and a failover can lose it.
        """
        await self._committer.run(self._database.confirm_durable)

    async def rehearse(self, *, with_rows: bool) -> None:
        """Raises `DatabaseUnavailable` if an append would."""

        def rehearsal() -> None:  # An append that was queued before it may have failed since.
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
        if self._committing is not None:
            await self._committing
        self._committer.close()

    async def _commit_queue(self) -> None:
        """Group commit: appends that queue up during one commit all go into the next."""
        try:
            while self._queue:
                if len(self._queue) > 1:
                    self._busy_until = time.monotonic() + _BUSY_SECONDS
                if time.monotonic() < self._busy_until:
                    await self._let_group_form()
                group = [item for item in self._queue[:_LARGEST_GROUP] if not item[1].done()]
                del self._queue[:_LARGEST_GROUP]
                outcomes: Sequence[_Outcome]
                try:
                    outcomes = await self._commit([events for events, _ in group]) if group else []
                except Exception as error:
                    outcomes = [error] * len(group)
                for (_, done), outcome in zip(group, outcomes, strict=True):
                    if done.done():
                        continue
                    if isinstance(outcome, Exception):
                        done.set_exception(outcome)
                    else:
                        done.set_result(outcome)
        finally:
            self._committing = None

    async def _let_group_form(self) -> None:
        """Waits while a busy loop keeps adding to the queue.

        A group shares its round trips to both stores, and its subscribers' writes.
        """
        until, quiet_rounds = time.monotonic() + _GATHERING_SECONDS, 0
        while quiet_rounds < _QUIET_ROUNDS and time.monotonic() < until:
            if (size := len(self._queue)) >= _LARGEST_GROUP:
                return
            await asyncio.sleep(0)
            quiet_rounds = quiet_rounds + 1 if len(self._queue) == size else 0

    async def _commit(self, group: Sequence[Sequence[Event]]) -> list[_Outcome]:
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

    def _commit_patiently(self, group: Sequence[Sequence[StoredEvent]]) -> list[_Outcome]:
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
    ) -> list[_Outcome]:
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
