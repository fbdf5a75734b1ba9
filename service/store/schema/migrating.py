"""Brings a database to this release's schema, and refuses one that has moved beyond it."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from importlib.metadata import version

from eventsourcing.persistence import OperationalError, PersistenceError
from eventsourcing.utils import retry

from domain.values.errors import Code, Refusal
from service.store.database import SCHEMA, Database, Execute, OutOfTime
from service.store.schema.grants import granting_new_tables
from service.store.schema.migrations import MIGRATIONS, Migration

RELEASE = version("fairtable")

_LEDGER = {"postgres": "public.schema_migrations", "sqlite": "schema_migrations"}
_HAS_LEDGER = {
    "postgres": "SELECT 1 WHERE to_regclass('public.schema_migrations') IS NOT NULL",
    "sqlite": "SELECT 1 FROM sqlite_master WHERE name = 'schema_migrations'",
}
_LEDGER_COLUMNS = "number integer PRIMARY KEY, name text NOT NULL, oldest_release text NOT NULL"
_LAST_IN_PUBLIC = 8
"""The migrations up to this one make their tables in `public`, and it moves them."""


def pending_migrations(
    database: Database, migrations: Sequence[Migration] = MIGRATIONS
) -> list[Migration]:
    with _explaining("read the database"), database.transaction(writes=False) as execute:
        if not execute(_HAS_LEDGER[database.dialect]):
            return [*migrations]
        return _pending(execute, _LEDGER[database.dialect], migrations)


def shuts_out_a_release(pending: Sequence[Migration]) -> bool:
    """Whether the release that last used the database could no longer run after these."""
    needed = {migration.oldest_release for migration in pending}
    before = {migration.oldest_release for migration in MIGRATIONS if migration not in pending}
    return bool(before and needed - before)


def migrate(database: Database, migrations: Sequence[Migration] = MIGRATIONS) -> list[Migration]:
    """Applies what is missing, all or nothing. Of several that race, one does the work."""
    if not pending_migrations(database, migrations):
        return []
    with _explaining("migrate the database"):
        applied: list[Migration] = _apply(database, migrations)
        return applied


# Beside running processes, a try can end in a deadlock or wait too long for a table.
@retry((OperationalError, OutOfTime), max_attempts=6, wait=1.0)
def _apply(database: Database, migrations: Sequence[Migration]) -> list[Migration]:
    ledger, is_postgres = _LEDGER[database.dialect], database.dialect == "postgres"
    with database.transaction() as execute:
        if is_postgres:
            # Whatever the role's defaults, the loser of a race must see the winner's work.
            execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            execute("SET LOCAL idle_in_transaction_session_timeout = '60s'")
            execute("SELECT pg_advisory_xact_lock(7001, 2)")
            # Play queues up behind a migration that waits for a table, as during a backup.
            execute("SET LOCAL lock_timeout = '3s'")
        execute(f"CREATE TABLE IF NOT EXISTS {ledger} ({_LEDGER_COLUMNS})")
        pending = _pending(execute, ledger, migrations)
        is_shared = is_postgres and 0 < len(pending) < len(migrations)
        with granting_new_tables(execute) if is_shared else nullcontext():
            for migration in pending:
                if is_postgres:
                    schema = SCHEMA if migration.number > _LAST_IN_PUBLIC else "public"
                    execute(f"SET LOCAL search_path = {schema}")
                for statement in getattr(migration, database.dialect):
                    execute(statement)
                execute(f"INSERT INTO {ledger} VALUES (?, ?, ?)", migration[:3])
    return pending


@contextmanager
def _explaining(attempt: str) -> Iterator[None]:
    try:
        yield
    except (PersistenceError, sqlite3.Error) as error:
        reason = str(error.__cause__ or error).partition("\n")[0]
        raise Refusal(Code.UNAVAILABLE, f"Can't {attempt}: {reason}.") from None


def _pending(execute: Execute, ledger: str, migrations: Sequence[Migration]) -> list[Migration]:
    applied: dict[int, str] = dict(execute(f"SELECT number, oldest_release FROM {ledger}"))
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
