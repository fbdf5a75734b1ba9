"""Embedded mode's folder, which one server at a time may use."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from domain.values.errors import Code, Refusal

_LOCK_FILE = "server.lock"
_COPIED_FILE = "copied-to-postgres"


def make_data_dir(data_dir: Path) -> None:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(Code.BAD_INPUT, f"Can't use {data_dir} for data: {error.strerror}.") from None


@contextmanager
def sole_use(data_dir: Path) -> Iterator[None]:
    """Locks the folder. A second server would serve stale matches from its own read models."""
    make_data_dir(data_dir)
    with ExitStack() as held:
        try:
            # SQLite's lock works on every system, and ends with the process however that ends.
            lock = sqlite3.connect(data_dir / _LOCK_FILE, timeout=0.5, isolation_level=None)
            held.enter_context(closing(lock))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                problem = f"A Fairtable server is running on {data_dir}. Stop it first."
            else:
                problem = f"Can't use {data_dir} for data: {error}."
            raise Refusal(Code.UNAVAILABLE, problem) from None
        yield


@contextmanager
def retiring(data_dir: Path) -> Iterator[None]:
    """Marks the store as copied, unless the block fails. Marking first leaves no gap at a crash."""
    mark = data_dir / _COPIED_FILE
    was_copied = mark.exists()
    mark.touch()
    try:
        yield
    except BaseException:
        if not was_copied:
            mark.unlink()
        raise


def refuse_if_retired(data_dir: Path) -> None:
    if (mark := data_dir / _COPIED_FILE).exists():
        raise Refusal(
            Code.BAD_INPUT,
            f"The store in {data_dir} was copied to Postgres, and using both would give matches "
            "two histories. Set FAIRTABLE_DATABASE_URL. If no server has used that copy, you can "
            f"drop it and remove {mark} instead.",
        )
