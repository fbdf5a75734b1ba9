"""Appends to the log in Postgres, from the event loop and on a connection of its own.

A thread would have to compete with the busy loop for the GIL at each step of each commit.
"""

import asyncio
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress

import psycopg
from eventsourcing.persistence import DataError, IntegrityError, PersistenceError, StoredEvent
from psycopg.types.array import ListBinaryDumper

from service.store.database import PATIENCE_SECONDS, SCHEMA, OutOfTime, Row
from service.store.drivers.postgres_connections import (
    StandbyWatch,
    lock_wait_ms,
    options_for,
    seconds_left,
)

# One autocommitted statement. A trigger takes the lock that keeps ids in commit order, so no
# frozen client can hold it. Plain arrays, since a composite type's oid changes in a restore.
_APPEND = f"""SELECT {SCHEMA}.append_events(
    $1::text[], $2::bigint[], $3::text[], $4::bytea[], $5::integer)"""
_PAUSES = (0.0, *[0.2] * 8)
"""The seconds to wait before each further try. A connection that was only stale needs none."""

_Connection = psycopg.AsyncConnection[Row]


class Appender:
    def __init__(self, url: str, on_lost_primary: Callable[[], None]) -> None:
        self._url = url
        self._on_lost_primary = on_lost_primary
        self._cursor: psycopg.AsyncRawCursor[Row] | None = None
        self._standby = StandbyWatch()

    async def append(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        """As `Database.append`. A repeat of a commit whose reply was lost is a conflict."""
        pauses = iter(_PAUSES)
        while True:
            try:
                return await self._try(events)
            except psycopg.IntegrityError as error:
                raise IntegrityError from error
            except psycopg.DataError as error:
                raise DataError from error
            except psycopg.errors.LockNotAvailable as error:
                raise OutOfTime from error
            except psycopg.errors.ReadOnlySqlTransaction as error:
                # After a failover, only a new connection reaches the new primary.
                await self.close()
                if next(pauses, None) != 0:
                    raise PersistenceError from error
            except (psycopg.OperationalError, psycopg.InterfaceError) as error:
                if self._cursor is not None and self._cursor.connection.closed:
                    self._on_lost_primary()
                if (pause := next(pauses, None)) is None or _seconds_left() <= pause:
                    raise PersistenceError from error
                await asyncio.sleep(pause)
            except (psycopg.Error, TimeoutError) as error:
                raise PersistenceError from error

    async def close(self) -> None:
        if self._cursor is not None:
            await self._cursor.connection.close()
            self._cursor = None

    async def _connected(self) -> psycopg.AsyncRawCursor[Row]:
        """One cursor for all appends, since it remembers how to encode their arguments."""
        if self._cursor is None or self._cursor.connection.closed:
            self._cursor = None
            async with asyncio.timeout(_seconds_left()):
                connection = await _Connection.connect(self._url, **options_for(self._url))
            connection.add_notice_handler(self._standby.note)
            # As text, each entry would be put in hexadecimal, escaped, and parsed again.
            connection.adapters.register_dumper(list, ListBinaryDumper)
            self._cursor = psycopg.AsyncRawCursor(connection)
        return self._cursor

    async def _try(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        cursor = await self._connected()
        columns = (
            [event.originator_id for event in events],
            [event.originator_version for event in events],
            [event.topic for event in events],
            [event.state for event in events],
        )
        timer = asyncio.get_running_loop().call_later(_seconds_left(), _hang_up, cursor.connection)
        try:
            with self._standby:
                await cursor.execute(_APPEND, (*columns, lock_wait_ms()))
        finally:
            timer.cancel()
        return [position for (position,) in await cursor.fetchall()]


def _seconds_left() -> float:
    left = seconds_left()
    return PATIENCE_SECONDS if left is None else left


def _hang_up(connection: _Connection) -> None:
    """Makes the statement fail on our side only, and leaves the server to finish it.

    Cancelling a commit's wait for the standby would show readers an entry that only the primary
    has. That backend holds the log's lock, so at most one is left waiting.
    """
    with (
        suppress(OSError, psycopg.Error),
        socket.fromfd(connection.fileno(), socket.AF_INET, socket.SOCK_STREAM) as line,
    ):
        line.shutdown(socket.SHUT_RDWR)
