"""Each webhook endpoint's place in the log, and its outbox. Times are milliseconds since 1970."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from domain.streams.notices import Place
from service.store.database import Database, DatabaseThreads, Row

_KEY = "endpoint = ? AND position = ? AND rank = ?"
_COLUMNS = "endpoint, position, rank, notice_id, lane, body, queued_ms, attempts, problem"
# A lane is one match, or one player. Its notices wait while its oldest one waits for a retry.
_DUE = f"""SELECT {_COLUMNS} FROM webhook_outbox
    WHERE endpoint = ? AND set_aside = 0 AND lane NOT IN (
        SELECT lane FROM webhook_outbox WHERE endpoint = ? AND set_aside = 0 AND due_ms > ?
    ) ORDER BY position, rank LIMIT ?"""
_BACKLOG = """SELECT count(*) - coalesce(sum(set_aside), 0), coalesce(sum(set_aside), 0),
        min(CASE WHEN set_aside = 0 THEN queued_ms END)
    FROM webhook_outbox WHERE endpoint = ?"""

_Statement = tuple[str, Sequence[object]]


class Delivery(NamedTuple):
    endpoint: str
    position: int
    rank: int
    notice_id: str
    lane: str
    body: str
    queued_at: int
    attempts: int = 0
    problem: str = ""
    """Why the last attempt failed."""


class Failure(NamedTuple):
    delivery: Delivery
    problem: str
    retry_at: int | None
    """None sets the notice aside."""


class Backlog(NamedTuple):
    waiting: int
    set_aside: int
    oldest_queued_at: int | None


class Lease(NamedTuple):
    holder: str
    renewals: int


@dataclass(frozen=True)
class WebhookRows:
    database: Database
    threads: DatabaseThreads

    async def register(self, endpoint: str, start: Place) -> None:
        """Does nothing if the endpoint is known."""
        sql = "INSERT INTO webhook_endpoints VALUES (?, ?, ?, '', 0) ON CONFLICT DO NOTHING"
        await self._write((sql, [endpoint, *start]))

    async def lease(self, endpoint: str) -> Lease | None:
        sql = "SELECT holder, renewals FROM webhook_endpoints WHERE name = ?"
        return next((Lease(*row) for row in await self._read(sql, endpoint)), None)

    async def pass_lease(self, endpoint: str, seen: Lease, holder: str) -> Lease | None:
        """Gives the lease to `holder`, or to nobody if that is empty. None if it has changed."""
        sql = """UPDATE webhook_endpoints SET holder = ?, renewals = renewals + 1
            WHERE name = ? AND holder = ? AND renewals = ? RETURNING holder, renewals"""
        rows = await self._write((sql, [holder, endpoint, *seen]))
        return Lease(*rows[0]) if rows else None

    async def place(self, endpoint: str) -> Place:
        sql = "SELECT position, rank FROM webhook_endpoints WHERE name = ?"
        ((position, rank),) = await self._read(sql, endpoint)
        return Place(position, rank)

    async def enqueue(self, endpoint: str, deliveries: Sequence[Delivery], reached: Place) -> None:
        """The outbox and the place change together, so no notice is lost or queued twice."""
        statements: list[_Statement] = []
        if deliveries:
            values = ", ".join(["(?, ?, ?, ?, ?, ?, ?, ?, ?)"] * len(deliveries))
            sql = f"INSERT INTO webhook_outbox ({_COLUMNS}) VALUES {values} ON CONFLICT DO NOTHING"
            statements.append((sql, [part for delivery in deliveries for part in delivery]))
        moving = "UPDATE webhook_endpoints SET position = ?, rank = ? WHERE name = ?"
        await self._write(*statements, (moving, [*reached, endpoint]))

    async def due(self, endpoint: str, now: int, most: int) -> list[Delivery]:
        return [Delivery(*row) for row in await self._read(_DUE, endpoint, endpoint, now, most)]

    async def settle(self, delivered: Sequence[Delivery], failures: Sequence[Failure]) -> None:
        statements: list[_Statement] = []
        if delivered:
            ids = ", ".join("?" * len(delivered))
            sql = f"DELETE FROM webhook_outbox WHERE endpoint = ? AND notice_id IN ({ids})"
            statements.append((sql, [delivered[0].endpoint, *(one.notice_id for one in delivered)]))
        failing = f"""UPDATE webhook_outbox
            SET attempts = attempts + 1, problem = ?, due_ms = ?, set_aside = ? WHERE {_KEY}"""
        for delivery, problem, retry_at in failures:
            changes = (problem, retry_at or 0, int(retry_at is None))
            statements.append((failing, [*changes, *delivery[:3]]))
        if statements:
            await self._write(*statements)

    async def backlog(self, endpoint: str) -> Backlog:
        ((waiting, set_aside, oldest),) = await self._read(_BACKLOG, endpoint)
        return Backlog(int(waiting), int(set_aside), oldest)

    async def endpoints(self) -> list[str]:
        """Every one that a worker has ever served."""
        return [
            name for (name,) in await self._read("SELECT name FROM webhook_endpoints ORDER BY 1")
        ]

    async def set_aside(self, endpoint: str, after: Place, most: int) -> list[Delivery]:
        sql = f"""SELECT {_COLUMNS} FROM webhook_outbox
            WHERE endpoint = ? AND set_aside = 1 AND (position, rank) > (?, ?)
            ORDER BY position, rank LIMIT ?"""
        return [Delivery(*row) for row in await self._read(sql, endpoint, *after, most)]

    async def send_again(self, endpoint: str, notice_id: str | None) -> int:
        """Makes one notice, or all in the outbox, due at once. Returns how many.

        One that was set aside gets a single attempt, since its time for retries is up.
        """
        sql = """UPDATE webhook_outbox SET set_aside = 0, due_ms = 0
            WHERE endpoint = ? AND ? IN ('', notice_id) RETURNING 1"""
        return len(await self._write((sql, [endpoint, notice_id or ""])))

    async def discard(self, endpoint: str, notice_id: str | None) -> int:
        """Deletes one notice that was set aside, or all. Returns how many."""
        sql = """DELETE FROM webhook_outbox
            WHERE endpoint = ? AND set_aside = 1 AND ? IN ('', notice_id) RETURNING 1"""
        return len(await self._write((sql, [endpoint, notice_id or ""])))

    async def _read(self, sql: str, *parameters: object) -> list[Row]:
        return await self._run([(sql, parameters)], writes=False)

    async def _write(self, *statements: _Statement) -> list[Row]:
        return await self._run(statements, writes=True)

    async def _run(self, statements: Sequence[_Statement], *, writes: bool) -> list[Row]:
        """In one transaction. Returns the rows of the last statement."""

        def work() -> list[Row]:
            with self.database.transaction(writes=writes) as execute:
                return [execute(*statement) for statement in statements][-1]

        return await self.threads.run(work)
