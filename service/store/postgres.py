"""`eventsourcing`'s Postgres recorder, with a URL, a deadline and no session state."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, Literal

import psycopg
from eventsourcing.persistence import (
    ApplicationRecorder,
    InterfaceError,
    OperationalError,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.postgres import ConnectionPool, PostgresApplicationRecorder, PostgresDatastore
from eventsourcing.utils import retry
from psycopg.rows import DictRow, dict_row, tuple_row
from psycopg_pool import PoolTimeout

from domain.values.errors import Code, Refusal
from service.store.database import Execute, OutOfTime, Row, deadline

_ASK_AGAIN_SECONDS = 0.5
_START_UP_SECONDS = 30.0
_CONNECTION_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "prepare_threshold": None,  # PgBouncer in transaction mode can't keep them.
    "connect_timeout": 2,
    "client_encoding": "UTF8",
    "fallback_application_name": "fairtable",
}

# One autocommitted statement. A trigger takes the lock that keeps ids in commit order, so no
# frozen client can hold it. Plain arrays, since a composite type's oid changes in a restore.
_INSERT = """
    INSERT INTO stored_events (originator_id, originator_version, topic, state)
    SELECT * FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[])
    RETURNING notification_id
"""


def _seconds_left() -> float | None:
    until = deadline.get()
    return None if until is None else max(until - time.monotonic(), 0.0)


class _Connection(psycopg.Connection[DictRow]):
    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """Gives up at the deadline. A frozen server would otherwise hold the thread for ever."""
        try:
            return super().wait(gen, interval, _seconds_left() if timeout is None else timeout)
        except psycopg.errors._WaitTimeout:
            self.pgconn.finish()
            raise psycopg.OperationalError("Postgres did not answer in time") from None


class _Pool(ConnectionPool[Any]):
    def getconn(self, timeout: float | None = None) -> Any:
        """Asks again and again until the deadline, since only asking makes the pool reconnect."""
        until = deadline.get() or time.monotonic() + _START_UP_SECONDS
        while (left := until - time.monotonic()) > _ASK_AGAIN_SECONDS:
            with suppress(PoolTimeout):
                return super().getconn(_ASK_AGAIN_SECONDS)
        return super().getconn(max(left, 0.001))


class _Datastore(PostgresDatastore):
    def __init__(self, url: str, connections: int) -> None:
        super().__init__(*("",) * 5, originator_id_type="text")
        self.pool = _Pool(
            url,
            connection_class=_Connection,
            kwargs={"row_factory": dict_row, **_CONNECTION_OPTIONS},
            min_size=1,
            max_size=connections,
            open=False,
            # Give up early and let the next request try afresh, rather than back off for minutes.
            reconnect_timeout=1.0,
        )

    def register_type_adapters(self) -> None:
        """No composite type is used."""

    @contextmanager
    def get_connection(self) -> Iterator[psycopg.Connection[DictRow]]:
        if _seconds_left() == 0:
            raise OutOfTime
        connection = None
        try:
            with super().get_connection() as connection:
                yield connection
        except PersistenceError as error:
            is_demoted = isinstance(error.__cause__, psycopg.errors.ReadOnlySqlTransaction)
            if is_demoted or (connection is not None and connection.closed):
                self.pool.drain()  # The pool's other connections are most likely broken too.
            raise


class _Recorder(PostgresApplicationRecorder):
    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> Sequence[int]:
        columns = (
            [event.originator_id for event in stored_events],
            [event.originator_version for event in stored_events],
            [event.topic for event in stored_events],
            [event.state for event in stored_events],
        )
        with self.datastore.get_connection() as connection:
            return [row["notification_id"] for row in connection.execute(_INSERT, columns)]


class Postgres:
    dialect: Literal["postgres", "sqlite"] = "postgres"

    def __init__(self, url: str, connections: int) -> None:
        self._url = url
        self._datastore = _Datastore(url, connections)
        self.recorder: ApplicationRecorder = _Recorder(self._datastore)

    def why_unreachable(self) -> str | None:
        """The reason in one line, without the password.

        Raises a `Refusal` if waiting won't help.
        """
        try:
            with connect(self._url) as connection:
                _require_fit(connection)
        except psycopg.OperationalError as error:
            return str(error).splitlines()[0]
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
                cursor.execute(sql.replace("?", "%s") if parameters else sql, parameters or None)
                return cursor.fetchall() if cursor.description else []

            yield execute

    def close(self) -> None:
        self._datastore.pool.close(timeout=1.0)


def connect(url: str) -> psycopg.Connection[Row]:
    """A connection outside the pool, with no deadline."""
    return psycopg.connect(url, **_CONNECTION_OPTIONS)


def _require_fit(connection: psycopg.Connection[Row]) -> None:
    ((encoding, finds_public),) = connection.execute(
        "SELECT current_setting('server_encoding'), 'public' = ANY (current_schemas(false))"
    )
    if encoding != "UTF8":
        raise Refusal(
            Code.BAD_INPUT,
            f"The database's encoding is {encoding}, which can't hold every player's text. "
            "Create one with `createdb --encoding UTF8 --template template0`.",
        )
    if not finds_public:
        problem = (
            "Fairtable's tables live in the schema `public`. Put it on the role's search_path."
        )
        raise Refusal(Code.BAD_INPUT, problem)
