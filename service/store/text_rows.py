"""Personal text, in rows that can be deleted."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

from eventsourcing.persistence import InterfaceError, OperationalError
from eventsourcing.utils import retry

from domain.streams.player import PlayerErased, player_stream
from domain.streams.topics import topic_of
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText, text_digest
from service.store.database import Database, DatabaseThreads, Row
from service.store.sqlite import SQLite

_INSERT_UNLESS_ERASED = """INSERT INTO personal_texts SELECT ?, ?, ?, ?
    WHERE NOT EXISTS (SELECT 1 FROM stored_events WHERE originator_id = ? AND topic = ?)
    ON CONFLICT DO NOTHING"""
_PAGE_OF_ROWS = """SELECT digest, owner, salt, words FROM personal_texts
    WHERE digest > ? ORDER BY digest LIMIT 500"""

_CHECKPOINT_PAUSES = (0, 0.1, 0.2)

_Statement = tuple[str, Sequence[object]]

logger = logging.getLogger(__name__)


class TextRow(NamedTuple):
    digest: str
    owner: str
    salt: str
    words: str

    @classmethod
    def salted(cls, owner: str, words: str) -> "TextRow":
        salt = secrets.token_bytes(32)
        return cls(text_digest(salt, words), owner, salt.hex(), words)

    @property
    def stand_in(self) -> PersonalText:
        return PersonalText(self.digest)

    @property
    def fits_digest(self) -> bool:
        try:
            return text_digest(bytes.fromhex(self.salt), self.words) == self.digest
        except ValueError:
            return False


class TextRows:
    def __init__(self, database: Database, threads: DatabaseThreads) -> None:
        self._database = database
        self._threads = threads

    async def insert(self, row: TextRow) -> None:
        """Refuses the words of an erased player, whose request may have been under way."""
        erasure = (player_stream(row.owner), topic_of(PlayerErased))
        kept = await self._run(
            *self._turn_of(row.owner),
            (_INSERT_UNLESS_ERASED, (*row, *erasure)),
            ("SELECT 1 FROM personal_texts WHERE digest = ?", [row.digest]),
        )
        if not kept:
            raise Refusal(Code.UNAUTHENTICATED, "You were erased. Sign in again.")

    async def words(self, digest: str) -> str | None:
        rows = await self._run(("SELECT words FROM personal_texts WHERE digest = ?", [digest]))
        return rows[0][0] if rows else None

    async def delete(self, digest: str) -> None:
        await self._run(("DELETE FROM personal_texts WHERE digest = ?", [digest]))

    async def digests_of(self, owner: str) -> set[str]:
        """Waits for her inserts that are under way. Once she is erased, no more can follow."""
        select = ("SELECT digest FROM personal_texts WHERE owner = ?", [owner])
        return {digest for (digest,) in await self._run(*self._turn_of(owner), select, writes=True)}

    async def delete_all_of(self, owner: str) -> None:
        await self._run(
            ("DELETE FROM personal_texts WHERE owner = ?", [owner]),
            ("DELETE FROM index_names WHERE player = ?", [owner]),
        )
        if isinstance(self._database, SQLite):
            await self._empty_write_ahead_log(self._database)

    async def rows(self) -> AsyncIterator[TextRow]:
        """All of them, a page at a time."""
        after = ""
        while page := await self._run((_PAGE_OF_ROWS, [after])):
            for row in page:
                yield TextRow(*row)
            after = page[-1][0]

    async def _empty_write_ahead_log(self, sqlite: SQLite) -> None:
        """SQLite's write-ahead log keeps old pages, and so the deleted words on them."""
        for pause in _CHECKPOINT_PAUSES:
            await asyncio.sleep(pause)
            if await self._threads.run(sqlite.empty_write_ahead_log):
                return
        # Failing would stall the follower for as long as that reader likes.
        logger.warning(
            "Another program is reading the database, so its write-ahead log still holds "
            "erased words. Run `fairtable erase` again when that has finished."
        )

    def _turn_of(self, owner: str) -> list[_Statement]:
        if self._database.dialect == "sqlite":
            return []  # SQLite needs no lock, since it has one writer at a time.
        return [("SELECT pg_advisory_xact_lock(7002, hashtext(?))", [owner])]

    async def _run(self, *statements: _Statement, writes: bool = False) -> list[Row]:
        """In one transaction. Returns the rows of the last statement."""
        writes = writes or any(not sql.startswith("SELECT") for sql, _ in statements)

        @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)
        def work() -> list[Row]:
            with self._database.transaction(writes=writes) as execute:
                return [execute(*statement) for statement in statements][-1]

        rows: list[Row] = await self._threads.run(work)
        return rows
