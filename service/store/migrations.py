"""Brings a database to this release's schema, and refuses one that has moved beyond it."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version

from eventsourcing.persistence import PersistenceError

from domain.values.errors import Code, Refusal
from service.store.database import Database, Execute
from service.store.schema import MIGRATIONS, Migration

RELEASE = version("fairtable")

_HAS_LEDGER = {
    "postgres": "SELECT 1 WHERE to_regclass('public.schema_migrations') IS NOT NULL",
    "sqlite": "SELECT 1 FROM sqlite_master WHERE name = 'schema_migrations'",
}
_LEDGER = """CREATE TABLE IF NOT EXISTS schema_migrations (
    number integer PRIMARY KEY, name text NOT NULL, oldest_release text NOT NULL
)"""


def pending_migrations(
    database: Database, migrations: Sequence[Migration] = MIGRATIONS
) -> list[Migration]:
    with _explaining("read the database"), database.transaction(writes=False) as execute:
        return (
            _pending(execute, migrations)
            if execute(_HAS_LEDGER[database.dialect])
            else [*migrations]
        )


def migrate(database: Database, migrations: Sequence[Migration] = MIGRATIONS) -> list[Migration]:
    """Applies what is missing, all or nothing. Of several that race, one does the work."""
    if not pending_migrations(database, migrations):
        return []
    with _explaining("migrate the database"), database.transaction() as execute:
        if database.dialect == "postgres":
            # Whatever the role's defaults, the loser of a race must see the winner's work.
            execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            execute("SET LOCAL search_path = public")
            execute("SET LOCAL idle_in_transaction_session_timeout = '60s'")
            execute("SELECT pg_advisory_xact_lock(7001, 2)")
        execute(_LEDGER)
        pending = _pending(execute, migrations)
        for migration in pending:
            for statement in getattr(migration, database.dialect):
                execute(statement)
            execute("INSERT INTO schema_migrations VALUES (?, ?, ?)", migration[:3])
    return pending


@contextmanager
def _explaining(attempt: str) -> Iterator[None]:
    try:
        yield
    except (PersistenceError, sqlite3.Error) as error:
        reason = str(error).partition("\n")[0]
        raise Refusal(Code.UNAVAILABLE, f"Can't {attempt}: {reason}.") from None


def _pending(execute: Execute, migrations: Sequence[Migration]) -> list[Migration]:
    applied: dict[int, str] = dict(execute("SELECT number, oldest_release FROM schema_migrations"))
    for number, oldest_release in applied.items():
        if _numbers(RELEASE) < _numbers(oldest_release):
            raise Refusal(
                Code.UNAVAILABLE,
                f"The database has migration {number}, which needs Fairtable {oldest_release} or "
                f"later. This is {RELEASE}.",
            )
    return [migration for migration in migrations if migration.number not in applied]


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)[:3]]
