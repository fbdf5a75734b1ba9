"""When the service was up. Times are milliseconds since 1970."""

from collections.abc import Sequence
from typing import NamedTuple

from service.store.database import Database, DatabaseThreads, Row
from service.store.tables import Tables

_BEAT = """
    INSERT INTO main.api_heartbeat VALUES (1, ?) ON CONFLICT (only_row)
    DO UPDATE SET at_ms = excluded.at_ms WHERE api_heartbeat.at_ms < excluded.at_ms
"""
# Without the WHERE, Postgres expects millions of rows, and compiles the query at each call.
_READ = """
    SELECT at_ms, number, since_ms, until_ms
    FROM main.api_heartbeat LEFT JOIN main.uptime ON number >= ? WHERE only_row = 1 ORDER BY number
"""


class Period(NamedTuple):
    """A stretch without an outage. They are numbered from 0."""

    number: int
    since: int
    until: int


class UptimeRows:
    def __init__(self, database: Database) -> None:
        # It has its own thread, because waiting behind other reads would look like an outage.
        self._tables = Tables(database, DatabaseThreads(1, "uptime"))

    async def beat(self, at: int) -> None:
        await self._write(_BEAT, [at])

    async def rewind(self, beat: int, to: int) -> None:
        """Takes back a heartbeat that lies in the future, unless another has followed it."""
        await self._write("UPDATE main.api_heartbeat SET at_ms = ? WHERE at_ms = ?", [to, beat])

    async def read(self, first: int) -> tuple[int | None, list[Period]]:
        """The API's last heartbeat, and the periods from number `first` on."""
        rows = await self._tables.once(_READ, first)
        periods = [Period(*row[1:]) for row in rows if row[1] is not None]
        return rows[0][0] if rows else None, periods

    async def begin(self, period: Period) -> bool:
        """Records a new period of uptime. False if another worker was first."""
        sql = "INSERT INTO main.uptime VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING number"
        return bool(await self._write(sql, period))

    async def prolong(self, period: Period) -> None:
        sql = "UPDATE main.uptime SET until_ms = ? WHERE number = ? AND until_ms < ?"
        await self._write(sql, [period.until, period.number, period.until])

    def close(self) -> None:
        self._tables.threads.close()

    async def _write(self, sql: str, parameters: Sequence[object]) -> list[Row]:
        # Postgres commits a lone statement itself, and then no frozen process can hold its lock.
        is_sqlite = self._tables.database.dialect == "sqlite"
        return await self._tables.once(sql, *parameters, writes=is_sqlite)
