"""SQL from the event loop, for every table but the log's appends."""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from eventsourcing.persistence import InterfaceError, OperationalError
from eventsourcing.utils import retry

from projections.index.sql import Execute, Row, among
from service.store.database import Database, DatabaseThreads

T = TypeVar("T")

Statement = tuple[str, Sequence[object]]


@dataclass(frozen=True)
class Tables:
    database: Database
    threads: DatabaseThreads

    async def transact(self, work: Callable[[Execute], T], *, writes: bool = False) -> T:
        """Runs `work` on a thread, in one transaction. It is tried only once."""
        return await self.threads.run(partial(self._transact, work, writes))

    async def once(self, sql: str, *parameters: object, writes: bool = False) -> list[Row]:
        return await self.transact(lambda execute: execute(sql, parameters), writes=writes)

    async def run(self, *statements: Statement, writes: bool = False) -> list[Row]:
        """Runs statements that are safe to repeat in one transaction, and gives the last's rows."""
        writes = writes or any(not sql.startswith(("SELECT", "WITH")) for sql, _ in statements)
        return await self._insist(lambda execute: [execute(*one) for one in statements][-1], writes)

    async def run_in_turn(self, owner: str, *statements: Statement) -> list[Row]:
        """As `run`, once the owner's other changes that are under way have finished."""
        if self.database.dialect == "postgres":  # SQLite has one writer at a time.
            statements = (("SELECT pg_advisory_xact_lock(7002, hashtext(?))", [owner]), *statements)
        return await self.run(*statements, writes=True)

    async def among(self, select: str, values: Collection[object], *before: object) -> list[Row]:
        """Runs a query that ends in `IN`, for any number of values."""
        if not values:
            return []
        return await self._insist(lambda execute: among(execute, select, values, *before), False)

    async def walk(self, select: str, *after: object) -> AsyncIterator[Row]:
        """Gives all rows, of a query for the page after a key. Each row begins with its key."""
        while page := await self.run((select, after)):
            for row in page:
                yield row
            after = page[-1][: len(after)]

    async def _insist(self, work: Callable[[Execute], list[Row]], writes: bool) -> list[Row]:
        retrying = retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
        rows: list[Row] = await self.threads.run(retrying(lambda: self._transact(work, writes)))
        return rows

    def _transact(self, work: Callable[[Execute], T], writes: bool) -> T:
        with self.database.transaction(writes=writes) as execute:
            return work(execute)
