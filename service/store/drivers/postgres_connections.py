"""Connections to Postgres that keep to a deadline, and leave no backend waiting behind them."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from eventsourcing.postgres import ConnectionPool
from psycopg.adapt import PyFormat, Transformer
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import ExecStatus
from psycopg.rows import DictRow, dict_row
from psycopg_pool import PoolTimeout

from service.store.database import PATIENCE_SECONDS, Row, deadline
from service.store.drivers.postgres_results import results_of

_ASK_AGAIN_SECONDS = 0.5
_START_UP_SECONDS = 30.0
_CANCEL_SECONDS = 0.4
_NO_WAIT_SECONDS = 0.0002  # Zero would fail even when a connection is free.
_REQUIRED_OPTIONS: dict[str, Any] = {
    "autocommit": True,
    "prepare_threshold": None,  # PgBouncer in transaction mode can't keep them.
    "client_encoding": "UTF8",
}


def options_for(url: str) -> dict[str, Any]:
    """What to connect with. Our defaults yield to the URL, and to libpq's variables."""
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):  # Connecting will report it.
        given = {}
    defaults: dict[str, Any] = {"fallback_application_name": "fairtable"}
    if not os.environ.get("PGCONNECT_TIMEOUT"):
        defaults["connect_timeout"] = 2
    hosts = given.get("host") or given.get("hostaddr") or os.environ.get("PGHOST")
    if "," in str(hosts) and not os.environ.get("PGTARGETSESSIONATTRS"):
        # Not "read-write": a primary that has been made read-only should still answer queries.
        defaults["target_session_attrs"] = "primary"
    return {name: defaults[name] for name in defaults.keys() - given.keys()} | _REQUIRED_OPTIONS


def connect(url: str) -> psycopg.Connection[Row]:
    """A connection outside the pool, with no deadline."""
    return psycopg.connect(url, **options_for(url))


def seconds_left() -> float | None:
    until = deadline.get()
    return None if until is None else max(until - time.monotonic(), 0.0)


class StandbyLacksCommit(psycopg.OperationalError):
    """The commit's wait for a synchronous standby was cancelled, so a failover could lose it."""


class Connection(psycopg.Connection[DictRow]):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.cancels_at_deadline = True
        self._warned_by: set[str | None] = set()
        warned_by = self._warned_by
        self.add_notice_handler(lambda notice: warned_by.add(notice.source_function))

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """Gives up at the deadline. A frozen server would otherwise hold the thread for ever."""
        self._warned_by.clear()
        try:
            result = super().wait(gen, interval, seconds_left() if timeout is None else timeout)
        except psycopg.errors._WaitTimeout:
            self._abandon()
            raise psycopg.OperationalError("Postgres did not answer in time") from None
        self._require_no_lost_standby()
        return result

    async def ask_on_the_loop(self, statement: str, parameters: Sequence[object]) -> list[bytes]:
        """Runs a statement that gives one column. At the deadline, it only closes the connection.

        psycopg's `AsyncConnection` would cancel it instead, and wait long for a frozen server.
        """
        dumper, pgconn, left = Transformer(self), self.pgconn, seconds_left()
        values = dumper.dump_sequence(parameters, [PyFormat.BINARY] * len(parameters))
        self._warned_by.clear()
        try:
            pgconn.send_query_params(statement.encode(), values, dumper.types, dumper.formats)
            results = await results_of(pgconn, PATIENCE_SECONDS if left is None else left)
        except BaseException:
            pgconn.finish()
            raise
        rows = results[-1]  # A commit that fails adds its error after the rows.
        if rows.status != ExecStatus.TUPLES_OK:
            raise psycopg.errors.error_from_result(rows)
        self._require_no_lost_standby()
        return [rows.get_value(row, 0) or b"" for row in range(rows.ntuples)]

    def _require_no_lost_standby(self) -> None:
        # Postgres reports success, with only a warning, whose words depend on its language.
        if "SyncRepWaitForLSN" in self._warned_by:
            raise StandbyLacksCommit

    def _abandon(self) -> None:
        """A waiting backend doesn't notice that its client has gone, so it has to be told."""
        if self.cancels_at_deadline:
            with suppress(psycopg.Error):
                self.cancel_safe(timeout=_CANCEL_SECONDS)
        self.pgconn.finish()


class Pool(ConnectionPool[Any]):
    def __init__(self, url: str, connections: int) -> None:
        super().__init__(
            url,
            connection_class=Connection,
            kwargs={"row_factory": dict_row, **options_for(url)},
            min_size=1,
            max_size=connections,
            open=False,
            # Give up early and let the next request try afresh, rather than back off for minutes.
            reconnect_timeout=1.0,
        )

    @contextmanager
    def spare(self) -> Iterator[Connection]:
        """A connection that is free now, or else `PoolTimeout`."""
        connection = super().getconn(_NO_WAIT_SECONDS)
        try:
            yield connection
        finally:
            is_broken = connection.closed
            self.putconn(connection)
            if is_broken:
                self.drain()  # The others are most likely broken too.

    def getconn(self, timeout: float | None = None) -> Any:
        """Asks again and again until the deadline, since only asking makes the pool reconnect."""
        until = deadline.get() or time.monotonic() + _START_UP_SECONDS
        while (left := until - time.monotonic()) > _ASK_AGAIN_SECONDS:
            with suppress(PoolTimeout):
                return super().getconn(_ASK_AGAIN_SECONDS)
        return super().getconn(max(left, 0.001))
