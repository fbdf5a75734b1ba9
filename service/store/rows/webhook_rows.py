"""Each webhook endpoint's place in the log, and its outbox. Times are milliseconds since 1970."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from domain.streams.notices import Place
from projections.index.sql import among
from service.store.database import Execute, Row
from service.store.tables import Tables

GONE = "status 410"
"""While a notice is set aside for this problem, its endpoint is sent nothing."""

_KEY = "endpoint = ? AND position = ? AND rank = ?"
_COLUMNS = "endpoint, position, rank, notice_id, lane, body, queued_ms, attempts, problem"
# A lane is one match, or one player. Its notices wait while its oldest one waits for a retry.
_DUE = f"""SELECT {_COLUMNS} FROM main.webhook_outbox
    WHERE endpoint = ? AND set_aside = 0 AND lane NOT IN (
        SELECT lane FROM main.webhook_outbox WHERE endpoint = ? AND set_aside = 0 AND due_ms > ?
    )"""
_BACKLOG = """SELECT count(*) - coalesce(sum(set_aside), 0), coalesce(sum(set_aside), 0),
        min(CASE WHEN set_aside = 0 THEN queued_ms END)
    FROM main.webhook_outbox WHERE endpoint = ?"""
_STANDING = """SELECT position, rank, (
        SELECT count(*) FROM main.webhook_outbox WHERE endpoint = ? AND set_aside = 0
    ), EXISTS (
        SELECT 1 FROM main.webhook_outbox WHERE endpoint = ? AND set_aside = 1 AND problem = ?
    ) FROM main.webhook_endpoints WHERE name = ?"""
_FAILING = f"""UPDATE main.webhook_outbox
    SET attempts = attempts + 1, problem = ?, due_ms = ?, set_aside = ? WHERE {_KEY}"""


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


class Advance(NamedTuple):
    start: Place
    end: Place
    undelivered: Sequence[Delivery]
    """The notices between the two that the endpoint has not taken."""


class Backlog(NamedTuple):
    waiting: int
    set_aside: int
    oldest_queued_at: int | None


class Lease(NamedTuple):
    holder: str
    renewals: int


@dataclass(frozen=True)
class WebhookRows:
    tables: Tables

    async def register(self, endpoint: str, start: Place) -> None:
        """Adds an endpoint, unless it is known."""
        sql = "INSERT INTO main.webhook_endpoints VALUES (?, ?, ?, '', 0) ON CONFLICT DO NOTHING"
        await self._write(sql, endpoint, *start)

    async def lease(self, endpoint: str) -> Lease | None:
        sql = "SELECT holder, renewals FROM main.webhook_endpoints WHERE name = ?"
        return next((Lease(*row) for row in await self.tables.once(sql, endpoint)), None)

    async def pass_lease(self, endpoint: str, seen: Lease, holder: str) -> Lease | None:
        """Gives the lease to `holder`, or to nobody if that is empty. None if it has changed."""
        sql = """UPDATE main.webhook_endpoints SET holder = ?, renewals = renewals + 1
            WHERE name = ? AND holder = ? AND renewals = ? RETURNING holder, renewals"""
        rows = await self._write(sql, holder, endpoint, *seen)
        return Lease(*rows[0]) if rows else None

    async def standing(self, endpoint: str) -> tuple[Place, int, bool]:
        """An endpoint's place in the log, how many notices wait for it, and whether it is gone."""
        rows = await self.tables.once(_STANDING, endpoint, endpoint, GONE, endpoint)
        ((position, rank, waiting, is_gone),) = rows
        return Place(position, rank), waiting, bool(is_gone)

    async def due(
        self, endpoint: str, now: int, busy_lanes: Collection[str], most: int
    ) -> list[Delivery]:
        sql = f"{_DUE}{' AND lane <> ?' * len(busy_lanes)} ORDER BY position, rank LIMIT ?"
        rows = await self.tables.once(sql, endpoint, endpoint, now, *busy_lanes, most)
        return [Delivery(*row) for row in rows]

    async def waiting_in(self, endpoint: str, lanes: Collection[str]) -> Counter[str]:
        """How many notices wait in each of those lanes."""
        sql = (
            "SELECT lane FROM main.webhook_outbox WHERE endpoint = ? AND set_aside = 0 AND lane IN"
        )
        rows = await self.tables.among(sql, lanes, endpoint)
        return Counter(lane for (lane,) in rows)

    async def confirm_durable(self) -> None:
        """Waits until all that was read is on the standbys, without holding up any append."""
        await self.tables.threads.run(self.tables.database.confirm_durable)

    async def settle(
        self,
        endpoint: str,
        advance: Advance | None,
        delivered: Sequence[Delivery],
        failures: Sequence[Failure],
    ) -> None:
        """Moves an endpoint's place and updates its outbox together, so no notice is lost or
        doubled.
        """

        def work(execute: Execute) -> None:
            if advance is not None:
                _advance(execute, endpoint, advance)
            deleting = "DELETE FROM main.webhook_outbox WHERE endpoint = ? AND notice_id IN"
            among(execute, deleting, (one.notice_id for one in delivered), endpoint)
            for delivery, problem, retry_at in failures:
                execute(_FAILING, [problem, retry_at or 0, int(retry_at is None), *delivery[:3]])

        if advance or delivered or failures:
            await self.tables.transact(work, writes=True)

    async def backlog(self, endpoint: str) -> Backlog:
        ((waiting, set_aside, oldest),) = await self.tables.once(_BACKLOG, endpoint)
        return Backlog(int(waiting), int(set_aside), oldest)

    async def endpoints(self) -> list[str]:
        """Every endpoint that a worker has ever served."""
        rows = await self.tables.once("SELECT name FROM main.webhook_endpoints ORDER BY 1")
        return [name for (name,) in rows]

    async def set_aside(self, endpoint: str, after: Place, most: int) -> list[Delivery]:
        sql = f"""SELECT {_COLUMNS} FROM main.webhook_outbox
            WHERE endpoint = ? AND set_aside = 1 AND (position, rank) > (?, ?)
            ORDER BY position, rank LIMIT ?"""
        return [Delivery(*row) for row in await self.tables.once(sql, endpoint, *after, most)]

    async def send_again(self, endpoint: str, notice_id: str | None) -> int:
        """Makes one notice, or all in the outbox, due at once. Returns how many.

        One that was set aside gets a single attempt, since its time for retries is up.
        """
        sql = """UPDATE main.webhook_outbox SET set_aside = 0, due_ms = 0
            WHERE endpoint = ? AND ? IN ('', notice_id) RETURNING 1"""
        return len(await self._write(sql, endpoint, notice_id or ""))

    async def discard(self, endpoint: str, notice_id: str | None) -> int:
        """Deletes one notice that was set aside, or all. Returns how many."""
        sql = """DELETE FROM main.webhook_outbox
            WHERE endpoint = ? AND set_aside = 1 AND ? IN ('', notice_id) RETURNING 1"""
        return len(await self._write(sql, endpoint, notice_id or ""))

    async def _write(self, sql: str, *parameters: object) -> list[Row]:
        return await self.tables.once(sql, *parameters, writes=True)


def _advance(execute: Execute, endpoint: str, advance: Advance) -> None:
    """Moves an endpoint's place, unless a restore or another worker has moved it already."""
    start, end, undelivered = advance
    moving = """UPDATE main.webhook_endpoints SET position = ?, rank = ?
        WHERE name = ? AND position = ? AND rank = ? RETURNING 1"""
    if execute(moving, [*end, endpoint, *start]) and undelivered:
        values = ", ".join(["(?, ?, ?, ?, ?, ?, ?, ?, ?)"] * len(undelivered))
        sql = f"INSERT INTO main.webhook_outbox ({_COLUMNS}) VALUES {values} ON CONFLICT DO NOTHING"
        execute(sql, [part for delivery in undelivered for part in delivery])
