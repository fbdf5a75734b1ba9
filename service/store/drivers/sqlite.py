"""`eventsourcing`'s SQLite recorder, for embedded mode."""

import asyncio
import stat
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from eventsourcing.persistence import ApplicationRecorder, StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteDatastore

from service.store.database import TRIAL_COMMIT, Execute, Row

FILE_NAME = "fairtable.sqlite"
_READER_WAIT_MILLISECONDS = 50


class SQLite:
    dialect: Literal["postgres", "sqlite"] = "sqlite"

    def __init__(self, data_dir: Path) -> None:
        _keep_private(data_dir / FILE_NAME)
        uri = (data_dir / FILE_NAME).resolve().as_uri()
        self._datastore = SQLiteDatastore(uri, originator_id_type="text")
        self.recorder: ApplicationRecorder = SQLiteApplicationRecorder(self._datastore)
        self._appender = ThreadPoolExecutor(1, "append")

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[Execute]:
        with self._datastore.transaction(commit=writes) as cursor:

            def execute(sql: str, parameters: Sequence[object] = ()) -> list[Row]:
                cursor.execute(sql, parameters)
                return [tuple(row) for row in cursor.fetchall()]

            if writes:
                # Once it has read, a deferred transaction fails rather than wait for a writer.
                execute("ROLLBACK")
                execute("BEGIN IMMEDIATE")
                execute("PRAGMA secure_delete = ON")  # Erased words must leave the file too.
            yield execute

    async def append(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._appender, self.recorder.insert_events, events) or ()

    async def stop_appending(self) -> None:
        self._appender.shutdown()

    def rehearse_append(self, *, with_rows: bool) -> None:
        """Writes a trial row, which like an append takes the file's lock and needs free space."""
        with self.transaction() as execute:
            execute(TRIAL_COMMIT)

    def confirm_durable(self) -> None:
        """Does nothing, since SQLite shows no commit before it is on the disk."""

    def empty_write_ahead_log(self) -> bool:
        """Empties the write-ahead log, or gives False at once if a reader is in the way."""
        with self._datastore.transaction(commit=True) as cursor:
            cursor.execute("PRAGMA busy_timeout")
            (usual,) = cursor.fetchone()
            cursor.execute(f"PRAGMA busy_timeout = {_READER_WAIT_MILLISECONDS}")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                is_blocked, *_ = cursor.fetchone()
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {usual}")
        return not is_blocked

    def close(self) -> None:
        self._datastore.close()


def _keep_private(file: Path) -> None:
    """Closes the store, which holds seeds and names, to the machine's other users.

    SQLite gives new journal files the store's own mode. A store that its owner shared with a group
    alone stays so.
    """
    with suppress(OSError):  # SQLite then says what is wrong with the folder.
        file.touch(0o600, exist_ok=False)
    for each in file.parent.glob(f"{file.name}*"):
        with suppress(FileNotFoundError, PermissionError):
            if each.stat().st_mode & stat.S_IRWXO:
                each.chmod(0o600)
