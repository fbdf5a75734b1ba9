"""Connections to Postgres that keep to a deadline, and leave no backend waiting behind them."""

import os
import time
from contextlib import suppress
from typing import Any

import psycopg
from eventsourcing.postgres import ConnectionPool
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import PoolTimeout

from service.store.database import Row, deadline

_ASK_AGAIN_SECONDS = 0.5
_START_UP_SECONDS = 30.0
_CANCEL_SECONDS = 0.4
_REPLY_SECONDS = 0.25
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


def lock_wait_ms() -> int:
    """A `lock_timeout` at which Postgres gives up, and says why, before we do. Zero is no limit."""
    left = seconds_left()
    return 0 if left is None else max(round((left - _REPLY_SECONDS) * 1000), 1)


class StandbyLacksCommit(psycopg.OperationalError):
    """The commit's wait for a synchronous standby was cancelled, so a failover could lose it."""


class StandbyWatch:
    """A `with` block that raises `StandbyLacksCommit` if its statement's commit lacks a standby.

    Postgres reports such a commit as a success, with only a warning. Pass its notices to `note`.
    """

    _was_warned = False

    def note(self, notice: psycopg.errors.Diagnostic) -> None:
        # The warning's words depend on the server's language, and the function's name doesn't.
        self._was_warned |= notice.source_function == "SyncRepWaitForLSN"

    def __enter__(self) -> None:
        self._was_warned = False

    def __exit__(self, failure: object, *_: object) -> None:
        if self._was_warned and failure is None:
            raise StandbyLacksCommit


class Connection(psycopg.Connection[DictRow]):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._standby = StandbyWatch()
        self.add_notice_handler(self._standby.note)

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """Gives up at the deadline. A frozen server would otherwise hold the thread for ever."""
        try:
            with self._standby:
                return super().wait(gen, interval, seconds_left() if timeout is None else timeout)
        except psycopg.errors._WaitTimeout:
            # A waiting backend doesn't notice that its client has gone, so it has to be told.
            with suppress(psycopg.Error):
                self.cancel_safe(timeout=_CANCEL_SECONDS)
            self.pgconn.finish()
            raise psycopg.OperationalError("Postgres did not answer in time") from None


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

    def getconn(self, timeout: float | None = None) -> Any:
        """Asks again and again until the deadline, since only asking makes the pool reconnect."""
        until = deadline.get() or time.monotonic() + _START_UP_SECONDS
        while (left := until - time.monotonic()) > _ASK_AGAIN_SECONDS:
            with suppress(PoolTimeout):
                return super().getconn(_ASK_AGAIN_SECONDS)
        return super().getconn(max(left, 0.001))
