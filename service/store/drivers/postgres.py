"""`eventsourcing`'s Postgres recorder, with a URL, a deadline and no session state."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Literal

import psycopg
from eventsourcing.persistence import (
    ApplicationRecorder,
    InterfaceError,
    Notification,
    OperationalError,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.rows import DictRow, args_row, tuple_row
from psycopg.sql import SQL, Identifier

from domain.values.errors import Code, Refusal
from service.store.database import SCHEMA, TRIAL_COMMIT, Execute, OutOfTime, Row
from service.store.drivers.postgres_appending import Appender
from service.store.drivers.postgres_connections import Pool, connect, lock_wait_ms, seconds_left

_SEEK_PRIMARY_SECONDS = 1.0
# libpq gives no error code for a failed connection, so these are its words and the server's.
_WRONG_PASSWORD = re.compile("authentication failed|no password supplied")

_TAIL = f"""SELECT originator_id, originator_version, topic, state, notification_id
    FROM {SCHEMA}.stored_events WHERE notification_id >= $1 AND {SCHEMA}.is_confirmed()
    ORDER BY notification_id LIMIT $2"""

_UNCONFIRMED = "55FT0"
"""What `is_confirmed` raises after a restart, which may have shown a commit that no standby has."""
_NOTE_CONFIRMED = """INSERT INTO main.confirmed_start VALUES (1, ?)
    ON CONFLICT (only_row) DO UPDATE SET started_at = excluded.started_at"""

# This block is rolled back, which frees the log's lock before the commit. Even with no rows it
# needs an append's locks and rights. With rows, it needs more than a page of the disk.
_TRIAL_APPEND = """BEGIN
        INSERT INTO main.stored_events (originator_id, originator_version, topic, state)
        SELECT 'trial:' || n, 1, 'trial', convert_to(repeat(' ', 1000), 'UTF8')
        FROM generate_series(1, {rows}) n;
        RAISE SQLSTATE 'FT000';
    EXCEPTION WHEN SQLSTATE 'FT000' THEN
    END"""
_TRIAL_ROWS = 10


class _Datastore(PostgresDatastore):
    pool: Pool

    def __init__(self, url: str, connections: int, confirm_start: Callable[[], None]) -> None:
        super().__init__(*("",) * 5, schema=SCHEMA, originator_id_type="text")
        self.pool = Pool(url, connections)
        self._drained_at = 0.0
        self._confirm_start = confirm_start

    def register_type_adapters(self) -> None:
        """Registers nothing, since the library's composite type is not used."""

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        if seconds_left() == 0:
            raise OutOfTime
        connection = None
        try:
            with super().get_connection() as connection:
                yield connection
        except PersistenceError as error:
            if isinstance(error.__cause__, psycopg.errors.LockNotAvailable):
                raise OutOfTime from error.__cause__
            if getattr(error.__cause__, "sqlstate", None) == _UNCONFIRMED:
                self._confirm_start()  # The error stands, and the read's next try succeeds.
            is_demoted = isinstance(error.__cause__, psycopg.errors.ReadOnlySqlTransaction)
            # A primary may stay read-only, and reconnecting at each refusal would swamp it.
            is_due = time.monotonic() - self._drained_at > _SEEK_PRIMARY_SECONDS
            if (is_demoted and is_due) or (connection is not None and connection.closed):
                self._drained_at = time.monotonic()
                self.pool.drain()  # The pool's other connections are most likely broken too.
            raise


class _Recorder(PostgresApplicationRecorder):
    def __init__(self, datastore: _Datastore) -> None:
        super().__init__(datastore)
        self.select_events_statement += SQL(" AND {}.is_confirmed()").format(Identifier(SCHEMA))

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> Sequence[Notification]:
        if start is not None and stop is None and not topics and inclusive_of_start:
            return list(self._tail(start, limit))
        return list(
            super().select_notifications(
                start, limit, stop, topics, inclusive_of_start=inclusive_of_start
            )
        )

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def _tail(self, start: int, limit: int) -> Sequence[Notification]:
        """Reads in binary, which takes half as long as the library's way."""
        with self.datastore.get_connection() as connection:
            cursor = psycopg.RawCursor(connection, row_factory=args_row(Notification))
            return cursor.execute(_TAIL, (start, limit), binary=True).fetchall()


class Postgres:
    dialect: Literal["postgres", "sqlite"] = "postgres"

    def __init__(self, url: str, connections: int) -> None:
        self._url = url
        self._confirming = threading.Lock()
        pooled = max(connections - 1, 1)  # The appender has the other.
        self._datastore = _Datastore(url, pooled, self._confirm_start)
        self._appender = Appender(url, on_lost_primary=self._datastore.pool.drain)
        self.recorder: ApplicationRecorder = _Recorder(self._datastore)

    def why_unreachable(self) -> str | None:
        """The reason in one line, without the password.

        Raises a `Refusal` if waiting won't help.
        """
        try:
            with connect(self._url) as connection:
                _require_fit(connection)
        except psycopg.OperationalError as error:
            reason = str(error).splitlines()[0]
            if _WRONG_PASSWORD.search(reason):
                raise Refusal(Code.BAD_INPUT, f"Postgres refused the password: {reason}") from None
            return reason
        except (psycopg.Error, UnicodeError):
            problem = "FAIRTABLE_DATABASE_URL is not a valid Postgres URL."
            raise Refusal(Code.BAD_INPUT, problem) from None
        return None

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[Execute]:
        with (
            self._datastore.get_connection() as connection,
            connection.transaction() if writes else nullcontext(),
            connection.cursor(row_factory=tuple_row) as cursor,
        ):

            def execute(sql: str, parameters: Sequence[object] = ()) -> list[Row]:
                sql = sql.replace("main.", f"{SCHEMA}.")
                cursor.execute(sql.replace("?", "%s") if parameters else sql, parameters or None)
                return cursor.fetchall() if cursor.description else []

            yield execute

    async def append(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        return await self._appender.append(events)

    async def stop_appending(self) -> None:
        await self._appender.close()

    def rehearse_append(self, *, with_rows: bool) -> None:
        self._commit(_TRIAL_APPEND.format(rows=_TRIAL_ROWS if with_rows else 0), TRIAL_COMMIT)

    def confirm_durable(self) -> None:
        """Commits a trial row. A standby that has it has every earlier commit too."""
        self._commit(TRIAL_COMMIT)

    def close(self) -> None:
        self._datastore.pool.close(timeout=1.0)

    def _confirm_start(self) -> None:
        """Lets the log be read again, once a standby holds all that Postgres started with."""
        if not self._confirming.acquire(blocking=False):
            return
        try:
            with self.transaction(writes=False) as execute:
                (started,) = execute("SELECT pg_postmaster_start_time()")
            self.confirm_durable()
            with self.transaction(writes=False) as execute:
                execute(_NOTE_CONFIRMED, started)
        finally:
            self._confirming.release()

    @retry((InterfaceError, OperationalError), max_attempts=3, wait=0.1)
    def _commit(self, *statements: str) -> None:
        """Commits the statements as one, so that a frozen client can't hold their locks."""
        with self.transaction(writes=False) as execute:
            settings = (f"lock_timeout = {lock_wait_ms()}", "client_min_messages = warning")
            steps = (*(f"SET LOCAL {setting}" for setting in settings), *statements)
            execute(f"DO $$ BEGIN {'; '.join(steps)}; END $$")


def _require_fit(connection: psycopg.Connection[Row]) -> None:
    ((encoding,),) = connection.execute("SELECT current_setting('server_encoding')")
    if encoding != "UTF8":
        raise Refusal(
            Code.BAD_INPUT,
            f"The database's encoding is {encoding}, which can't hold every player's text. "
            "Create one with `createdb --encoding UTF8 --template template0`.",
        )
