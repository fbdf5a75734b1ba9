"""Copies an embedded store into Postgres, in one transaction that commits only if it reads back."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import psycopg
from psycopg.sql import SQL, Identifier

from domain.values.errors import Code, Refusal
from service.store.database import SCHEMA, Row
from service.store.drivers.postgres_connections import connect
from service.store.drivers.sqlite import FILE_NAME

_LOG = "stored_events"
_LEDGER = "schema_migrations"

Track = Callable[[Iterable[Row], str, int], Iterable[Row]]
"""Passes rows on, given a caption and their number, so that progress can be shown."""

_Target = psycopg.Connection[Row]


class _Table(NamedTuple):
    name: str
    columns: list[str]
    rows: int
    query: str


def copy_store(data_dir: Path, url: str, track: Track) -> dict[str, int]:
    """Copies every table, and gives each one's number of rows. Both schemas must be current."""
    try:
        with (
            closing(sqlite3.connect(data_dir / FILE_NAME, isolation_level=None)) as source,
            connect(url) as target,
            target.transaction(),
        ):
            source.execute("BEGIN IMMEDIATE")  # Keeps out `fairtable token` and its like.
            tables = list(_tables(source))
            target.execute("SET LOCAL statement_timeout = 0")
            target.execute(f"SET LOCAL search_path = {SCHEMA}")
            for table in tables:
                _claim(target, table)
            for table in tables:
                _copy(source, target, table, track)
            target.execute(
                f"SELECT setval(pg_get_serial_sequence('{_LOG}', 'notification_id'),"
                f" max(notification_id)) FROM {_LOG}"
            )
    except sqlite3.Error as error:
        raise _failure(f"Can't read the store in {data_dir}: {error}.") from None
    except psycopg.Error as error:
        # Only the first line: the others quote the row.
        reason = str(error).partition("\n")[0]
        raise _failure(f"Postgres did not take the copy: {reason}.") from None
    return {table.name: table.rows for table in tables}


def _failure(problem: str) -> Refusal:
    return Refusal(Code.BAD_INPUT, f"{problem} Nothing was copied.")


def _tables(source: sqlite3.Connection) -> Iterator[_Table]:
    """Lists the tables from the store itself, so that none from a later migration is missed."""
    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    for (name,) in source.execute(f"{listing} AND name <> '{_LEDGER}'").fetchall():
        quoted = Identifier(name).as_string()
        columns = [row[1] for row in source.execute(f"PRAGMA table_info({quoted})")]
        ((rows,),) = source.execute(f"SELECT count(*) FROM {quoted}")
        if name == _LOG:  # Positions stay as they are, since clients hold them as cursors.
            query = f"SELECT *, rowid FROM {quoted} ORDER BY rowid"
            yield _Table(name, [*columns, "notification_id"], rows, query)
        else:
            yield _Table(name, columns, rows, f"SELECT * FROM {quoted}")


def _claim(target: _Target, table: _Table) -> None:
    name = Identifier(table.name)
    target.execute(SQL("LOCK TABLE {} IN EXCLUSIVE MODE").format(name))
    if target.execute(SQL("SELECT FROM {} LIMIT 1").format(name)).rowcount:
        raise _failure(
            f"The Postgres database is not empty: {table.name} has rows. "
            "Copy into a new database, before any server starts on it."
        )


def _copy(source: sqlite3.Connection, target: _Target, table: _Table, track: Track) -> None:
    name, columns = Identifier(table.name), SQL(", ").join(map(Identifier, table.columns))
    sent = 0
    with target.cursor().copy(SQL("COPY {} ({}) FROM STDIN").format(name, columns)) as copy:
        for row in track(source.execute(table.query), f"Copying {table.name}", table.rows):
            copy.write_row(row)
            sent += _fingerprint(row)
    with target.cursor("read_back") as stored:
        stored.execute(SQL("SELECT {} FROM {}").format(columns, name))
        held = sum(map(_fingerprint, track(stored, f"Verifying {table.name}", table.rows)))
    if held != sent:
        raise _failure(f"The table {table.name} reads back differently from Postgres.")


def _fingerprint(row: Row) -> int:
    """A row's hash as a number.

    The hashes are summed, since the databases sort rows differently.
    """
    return int.from_bytes(hashlib.sha256(repr(row).encode()).digest())
