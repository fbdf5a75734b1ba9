"""Tails the log into the index. Every worker has an indexer, and one at a time does the work."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from eventsourcing.persistence import DataError, IntegrityError, Notification, PersistenceError

from domain.streams.server import UpgradeFinished
from domain.values.events import Event
from projections.index import damage, progress
from projections.index.changes import Change, Unreadable
from projections.index.progress import EMPTYING, Progress
from projections.index.registry import PROJECTIONS
from projections.index.sql import Execute
from projections.redis.marks import Mark
from projections.redis.signals import Signals
from service.matches.notices.bell import NoticeBell
from service.matches.written import Written
from service.store.database import Database, DatabaseThreads, DatabaseUnavailable
from service.store.index import INDEXER_CHANNEL, Index
from service.store.log import Log
from service.store.lull import Lull
from service.telemetry import metrics
from service.worker.tailing import Tail, mark_of, unreadable

_BATCH = 500
_ROWS_DELETED_AT_ONCE = 2000
_POLL_SECONDS = 0.3
# The polling interval while somebody listens for notices, which wait for the index.
_BRISK_POLL_SECONDS = 0.05
_BRISK_IDLE_POLL_SECONDS = 0.1
_TAKE_OVER_SECONDS = 1.0
_COUNT_DAMAGE_SECONDS = 5.0
# What a crash loses is made again from the log, so a commit need not wait for a disk or a standby.
# The timeouts keep a frozen worker from holding up the others.
_POSTGRES_SETTINGS = """SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL synchronous_commit = off;
    SET LOCAL lock_timeout = '1s';
    SET LOCAL idle_in_transaction_session_timeout = '2s'"""

logger = logging.getLogger(__name__)


class _Indigestible(Exception):
    """A projection failed on the batch's content, so trying it again would not help."""


@dataclass
class Indexer:
    database: Database
    threads: DatabaseThreads
    log: Log
    index: Index
    signals: Signals
    bell: NoticeBell
    written: Written
    lull: Lull

    def __post_init__(self) -> None:
        self._tail = Tail(self.log, self.written)
        self._steps: int | None = None
        """The count of steps that this indexer last saw or made."""
        self._standing_by_since: float | None = None
        self._caught_up_at = time.monotonic()
        self._counted_at = 0.0

    async def run(self) -> None:
        """Keeps the index up with the log, for ever."""
        hurry = asyncio.Event()
        with self.signals.listening(INDEXER_CHANNEL, lambda _: hurry.set()):
            while True:
                hurry.clear()
                pause, steps = _POLL_SECONDS, self._steps
                with suppress(DatabaseUnavailable):
                    pause = await self._take_turn()
                    await self._count_damage()
                metrics.INDEX_LAG.set(time.monotonic() - self._caught_up_at)
                if not pause or self._steps != steps:
                    self.lull.end()
                await self.lull.pause(hurry, pause)

    async def catch_up(self, report: Callable[[int], object] = int) -> None:
        """Returns once the index has reached the log's present end. Reports its position."""
        end = await self.log.last_position()
        while True:
            pause = await self._take_turn()
            reached = await self.index.progress()
            report(max(reached.mark.position, 0))
            if reached.mark.position >= end and not reached.is_rerating:
                return
            await asyncio.sleep(pause)

    async def start_afresh(self) -> None:
        """Has the index emptied and made again."""
        while not await self.threads.run(partial(self._empty, await self.index.progress())):
            pass

    async def _take_turn(self) -> float:
        """Does a step unless another indexer is at work. Returns how long to pause."""
        start, now = await self.index.progress(), time.monotonic()
        if self._steps not in (None, start.steps):
            self._standing_by_since = now
        self._steps = start.steps
        if self._standing_by_since is not None:
            if start.mark.position == await self.log.last_position() and not start.is_rerating:
                self._standing_by_since = self._caught_up_at = now
            if now - self._standing_by_since < _TAKE_OVER_SECONDS:
                self._caught_up_at = now
                return _POLL_SECONDS
            self._standing_by_since = None
        return await self._step(start)

    async def _step(self, start: Progress) -> float:
        batch = None if start.mark == EMPTYING else await self._tail.after(start.mark, _BATCH)
        if batch is None:
            if start.mark != EMPTYING:
                logger.warning("The index disagrees with the log, as after a restore. Remaking it.")
            await self.threads.run(partial(self._empty, start))
            return 0
        if batch or start.is_rerating:
            await self._add(start, batch)
        if len(batch) == _BATCH or start.is_rerating:
            return 0
        self._caught_up_at = time.monotonic()
        if self.bell.has_listeners:
            return _BRISK_POLL_SECONDS if batch else _BRISK_IDLE_POLL_SECONDS
        return _POLL_SECONDS

    async def _add(self, start: Progress, batch: Sequence[Notification]) -> None:
        changes, is_upgraded = [], start.is_upgraded
        for change in await self._tail.changes(batch):
            is_upgraded = is_upgraded or _has_current_ratings(change.event)
            changes.append(change._replace(is_upgraded=is_upgraded))
        if any(isinstance(change.event, Unreadable) for change in changes):
            self._counted_at = 0.0
        end = mark_of(batch[-1]) if batch else start.mark
        try:
            if await self.threads.run(partial(self._commit, start, end, changes)):
                self.bell.hurry(end.position)
        except _Indigestible:
            if not batch:
                raise
            await self._add_singly(start, batch, changes)

    async def _add_singly(
        self, start: Progress, batch: Sequence[Notification], changes: Sequence[Change]
    ) -> None:
        """Finds the events that a projection fails on, and sets their streams aside."""
        for notification, change in zip(batch, changes, strict=True):
            commit = partial(self._commit, start, mark_of(notification))
            try:
                reached = await self.threads.run(partial(commit, [change]))
            except _Indigestible:
                logger.exception("The index can't take position %d of the log.", notification.id)
                aside = unreadable(notification)._replace(is_upgraded=change.is_upgraded)
                reached = await self.threads.run(partial(commit, [aside]))
            if reached is None:
                return
            start = reached

    def _commit(self, start: Progress, end: Mark, changes: Sequence[Change]) -> Progress | None:
        """Stores a batch of changes, and gives the new progress. None if another indexer was
        quicker.
        """
        is_upgraded = changes[-1].is_upgraded if changes else start.is_upgraded
        changes = [change for change in changes if change.after is None or change.is_notable]
        try:
            with self._transaction() as execute:
                if not progress.advance(execute, start, end, is_upgraded):
                    return None
                for projection in PROJECTIONS:
                    projection.project(changes, execute)
        except Exception as error:
            is_the_data = isinstance(error, DataError | IntegrityError)
            if isinstance(error, PersistenceError) and not is_the_data:
                raise
            raise _Indigestible from error
        self._steps = start.steps + 1
        return Progress(self._steps, end, is_upgraded)

    def _empty(self, start: Progress) -> bool:
        """Deletes some rows, since the service's role may not TRUNCATE. False if it lost a race."""
        row = "ctid" if self.database.dialect == "postgres" else "rowid"
        with self._transaction() as execute:
            if not progress.advance(execute, start, EMPTYING, False):
                return False
            deleted = [
                execute(
                    f"DELETE FROM main.{table} WHERE {row} IN "
                    f"(SELECT {row} FROM main.{table} LIMIT {_ROWS_DELETED_AT_ONCE}) RETURNING 1"
                )
                for projection in PROJECTIONS
                for table in projection.TABLES
            ]
            steps = start.steps + 1
            if not any(deleted):
                progress.advance(execute, Progress(steps), Mark(), False)
                steps += 1
        self._steps = steps
        return True

    @contextmanager
    def _transaction(self) -> Iterator[Execute]:
        with self.database.transaction() as execute:
            if self.database.dialect == "postgres":
                execute(_POSTGRES_SETTINGS)
            yield execute

    async def _count_damage(self) -> None:
        if time.monotonic() - self._counted_at > _COUNT_DAMAGE_SECONDS:
            metrics.DAMAGED_STREAMS.set(await self.index.glance(damage.count))
            self._counted_at = time.monotonic()


def _has_current_ratings(event: Event) -> bool:
    """Whether results from this event on are rated by the current rules, and not by the first."""
    return event.format >= 3 or isinstance(event, UpgradeFinished)
