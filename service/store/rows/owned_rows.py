"""What the tables that an erasure empties have in common. Each of their rows has an owner."""

from collections.abc import Sequence

from eventsourcing.persistence import InterfaceError, OperationalError
from eventsourcing.utils import retry

from domain.streams.player import PlayerErased, player_stream
from domain.streams.topics import topic_of
from domain.values.errors import Code, Refusal
from service.store.database import Database, DatabaseThreads, Row

Statement = tuple[str, Sequence[object]]

_NOT_ERASED = "NOT EXISTS (SELECT 1 FROM main.stored_events WHERE originator_id = ? AND topic = ?)"


def erased_meanwhile() -> Refusal:
    return Refusal(Code.UNAUTHENTICATED, "You were erased. Sign in again.")


def insert_unless_erased(owner: str, insert: str, values: Sequence[object]) -> Statement:
    """Completes an `INSERT ... SELECT` so that it adds nothing if its owner has been erased."""
    erasure = (player_stream(owner), topic_of(PlayerErased))
    return f"{insert} WHERE {_NOT_ERASED} ON CONFLICT DO NOTHING", (*values, *erasure)


class OwnedRows:
    def __init__(self, database: Database, threads: DatabaseThreads) -> None:
        self._database = database
        self._threads = threads

    async def run(self, *statements: Statement, writes: bool = False) -> list[Row]:
        """Runs the statements in one transaction, and returns the rows of the last."""
        writes = writes or any(not sql.startswith("SELECT") for sql, _ in statements)

        @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
        def work() -> list[Row]:
            with self._database.transaction(writes=writes) as execute:
                return [execute(*statement) for statement in statements][-1]

        rows: list[Row] = await self._threads.run(work)
        return rows

    async def run_in_turn(self, owner: str, *statements: Statement) -> list[Row]:
        """As `run`, once the owner's other changes that are under way have finished."""
        if self._database.dialect == "postgres":  # SQLite has one writer at a time.
            statements = (("SELECT pg_advisory_xact_lock(7002, hashtext(?))", [owner]), *statements)
        return await self.run(*statements, writes=True)
