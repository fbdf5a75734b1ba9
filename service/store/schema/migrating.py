"""Brings a database to this release's schema, and refuses one that has moved beyond it."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from importlib.metadata import version

from eventsourcing.persistence import PersistenceError

from domain.streams.server import UPGRADES_STREAM, UpgradeFinished
from domain.streams.topics import encode_event, topic_of, with_format
from domain.values.errors import Code, Refusal
from service.store.database import Database, Execute
from service.store.schema.grants import granting_new_tables
from service.store.schema.migrations import MIGRATIONS, Migration

RELEASE = version("fairtable")

_HAS_LEDGER = {
    "postgres": "SELECT 1 WHERE to_regclass('public.schema_migrations') IS NOT NULL",
    "sqlite": "SELECT 1 FROM sqlite_master WHERE name = 'schema_migrations'",
}
_LEDGER = """CREATE TABLE IF NOT EXISTS schema_migrations (
    number integer PRIMARY KEY, name text NOT NULL, oldest_release text NOT NULL
)"""
# Release 1.0 looks only at this table as it starts, so finishing leaves a row here that stops it.
_FINISHED = (1001, "the upgrade to format 2 is finished", "1.1.0")
_APPEND = """INSERT INTO stored_events (originator_id, originator_version, topic, state)
    VALUES (?, ?, ?, ?)"""


def pending_migrations(
    database: Database, migrations: Sequence[Migration] = MIGRATIONS
) -> list[Migration]:
    with _explaining("read the database"), database.transaction(writes=False) as execute:
        return (
            _pending(execute, migrations)
            if execute(_HAS_LEDGER[database.dialect])
            else [*migrations]
        )


def migrate(
    database: Database, migrations: Sequence[Migration] = MIGRATIONS, *, finish_if_new: bool = True
) -> list[Migration]:
    """Applies what is missing, all or nothing. Of several that race, one does the work.

    No older release runs on a new database, so its upgrade is finished at once.
    """
    if not pending_migrations(database, migrations):
        return []
    with _explaining("migrate the database"), _alone(database) as execute:
        pending = _pending(execute, migrations)
        is_new = len(pending) == len(migrations)
        is_shared = database.dialect == "postgres" and not is_new
        with granting_new_tables(execute) if is_shared else nullcontext():
            for migration in pending:
                for statement in getattr(migration, database.dialect):
                    execute(statement)
                execute("INSERT INTO schema_migrations VALUES (?, ?, ?)", migration[:3])
        if is_new and finish_if_new:
            _finish(execute)
    return pending


def is_upgrade_finished(database: Database) -> bool:
    with _explaining("read the database"), database.transaction(writes=False) as execute:
        return bool(execute("SELECT 1 FROM schema_migrations WHERE number = ?", _FINISHED[:1]))


def finish_upgrade(database: Database) -> bool:
    """Lets every process write format 2, and keeps 1.0 from starting. False if it was done."""
    if is_upgrade_finished(database):
        return False
    with _explaining("finish the upgrade"), _alone(database) as execute:
        _finish(execute)
    return True


def _finish(execute: Execute) -> None:
    execute("INSERT INTO schema_migrations VALUES (?, ?, ?) ON CONFLICT DO NOTHING", _FINISHED)
    if not execute("SELECT 1 FROM stored_events WHERE originator_id = ?", [UPGRADES_STREAM]):
        event = UpgradeFinished(stream=UPGRADES_STREAM, version=1, at=datetime.now(UTC))
        row = (event.stream, event.version, topic_of(event), encode_event(with_format(event)))
        execute(_APPEND, row)


@contextmanager
def _alone(database: Database) -> Iterator[Execute]:
    """A transaction that runs beside no other migration."""
    with database.transaction() as execute:
        if database.dialect == "postgres":
            # Whatever the role's defaults, the loser of a race must see the winner's work.
            execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            execute("SET LOCAL search_path = public")
            execute("SET LOCAL idle_in_transaction_session_timeout = '60s'")
            execute("SELECT pg_advisory_xact_lock(7001, 2)")
        execute(_LEDGER)
        yield execute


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
