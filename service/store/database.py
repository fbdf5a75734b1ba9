"""What the service needs of a database, and the threads that keep it off the event loop."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, Literal, Protocol, TypeVar

from eventsourcing.persistence import (
    ApplicationRecorder,
    IntegrityError,
    PersistenceError,
    StoredEvent,
)

from domain.values.errors import Code, Refusal
from service.telemetry.logs import type_of

T = TypeVar("T")

PATIENCE_SECONDS = 4.0
"""How long database work may take, so that a caller gets UNAVAILABLE within five seconds."""

SCHEMA = "fairtable_v3"
"""The Postgres schema that holds the tables. Releases that write an older format can't find it."""

deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
"""When the current thread's or task's work is given up, by `time.monotonic`."""

TRIAL_COMMIT = """INSERT INTO main.trial_commits VALUES (1, 1)
    ON CONFLICT (only_row) DO UPDATE SET count = trial_commits.count + 1"""
"""A write that means nothing, and shows whether a commit goes through."""

_REPORT_SECONDS = 10.0

logger = logging.getLogger(__name__)

Row = tuple[Any, ...]


class Execute(Protocol):
    def __call__(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        """Runs one statement, with `?` for each parameter and `main.` before each table.

        `main` is SQLite's name for its schema. The Postgres driver puts `SCHEMA` in its place.
        """


class Database(Protocol):
    """Synchronous, as `eventsourcing` is. Failures are its `PersistenceError`s."""

    dialect: Literal["postgres", "sqlite"]
    recorder: ApplicationRecorder

    def transaction(self, *, writes: bool = True) -> AbstractContextManager[Execute]: ...

    async def append(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        """Commits all of the events or none, by the `deadline`, and gives their positions.

        Calls must not overlap. After any error but an `IntegrityError` or a `DataError`, the events
        may be stored or not.
        """

    def rehearse_append(self, *, with_rows: bool) -> None:
        """Tries an append without adding to the log. With rows, it also finds a full disk."""

    def confirm_durable(self) -> None:
        """Returns once all that can be read is as durable as the operator asked commits to be."""

    async def stop_appending(self) -> None:
        """Frees what `append` holds on the event loop."""

    def close(self) -> None: ...


class DatabaseUnavailable(Refusal):
    def __init__(self) -> None:
        super().__init__(
            Code.UNAVAILABLE,
            "The database can't be reached, so the outcome is unknown. "
            "Try again shortly, with the same commandId.",
            retry_after=1,
        )


class OutOfTime(PersistenceError):
    """The deadline has passed.

    It is not an `OperationalError`, which `eventsourcing` would retry.
    """


class DatabaseThreads:
    def __init__(self, count: int, name: str) -> None:
        self._executor = ThreadPoolExecutor(count, thread_name_prefix=name)
        self._name = name
        self._quiet_until = 0.0

    async def run(self, work: Callable[[], T], until: float | None = None) -> T:
        """Runs `work` on a thread. Any failure but a conflict becomes `DatabaseUnavailable`."""
        until = until or time.monotonic() + PATIENCE_SECONDS
        loop = asyncio.get_running_loop()
        with self.reporting():
            return await loop.run_in_executor(self._executor, _by, until, work)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Logs any failure of the database but a conflict, and raises `DatabaseUnavailable`."""
        try:
            yield
        except IntegrityError:
            raise
        except PersistenceError as error:
            self._report(error)
            raise DatabaseUnavailable from error

    def close(self) -> None:
        """Waits for the work under way: closing a SQLite connection that is in use can crash."""
        self._executor.shutdown(cancel_futures=True)

    def _report(self, error: BaseException) -> None:
        """Logs the cause, since a full disk or a missing grant looks like an outage to clients."""
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _REPORT_SECONDS
            cause = type_of(error.__cause__ or error)
            logger.warning("The database failed a request (%s): %s.", self._name, cause)


def _by(until: float, work: Callable[[], T]) -> T:
    deadline.set(until)
    return work()
