"""Personal text, in rows that can be deleted."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from domain.values.personal_text import PersonalText, text_digest
from projections.index.sql import marks
from service.store.drivers.sqlite import SQLite
from service.store.rows.owned_rows import erased_meanwhile, insert_unless_erased
from service.store.tables import Tables

_ROWS = "SELECT digest, owner, salt, words FROM main.personal_texts"
_PAGE_OF_ROWS = f"{_ROWS} WHERE digest > ? ORDER BY digest LIMIT 500"

_EVENT_OF = "main.stored_events e WHERE originator_id = u.stream AND originator_version = u.version"
_DECIDED = f"""SELECT digest, (SELECT state FROM {_EVENT_OF}) FROM main.unsettled_texts u
    WHERE EXISTS (SELECT 1 FROM {_EVENT_OF}) LIMIT 500"""
_STILL_ABSENT = f"""SELECT digest FROM main.unsettled_texts u
    WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM {_EVENT_OF})"""

LONGEST_UNSETTLED_SECONDS = 120.0
"""How long words wait for their event before they are deleted."""

_CHECKPOINT_PAUSES = (0, 0.1, 0.2)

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


@dataclass(frozen=True)
class TextRows:
    tables: Tables

    async def insert(self, row: TextRow, stream: str, version: int) -> None:
        """Stores the words of the event that is about to take that place in the log.

        It raises if their author was erased while the request was under way.
        """
        unsettled = "INSERT INTO main.unsettled_texts VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
        kept = await self.tables.run_in_turn(
            row.owner,
            insert_unless_erased(
                row.owner, "INSERT INTO main.personal_texts SELECT ?, ?, ?, ?", row
            ),
            (unsettled, [row.digest, stream, version]),
            ("SELECT 1 FROM main.personal_texts WHERE digest = ?", [row.digest]),
        )
        if not kept:
            raise erased_meanwhile()

    async def words(self, digest: str) -> str | None:
        return (await self.words_for([digest])).get(digest)

    async def words_for(self, digests: Sequence[str]) -> dict[str, str]:
        """The words of these digests, by digest. Erased and altered ones are left out."""
        return {row.digest: row.words for row in await self.among(digests) if row.fits_digest}

    async def altered_among(self, digests: Sequence[str]) -> list[str]:
        return [row.digest for row in await self.among(digests) if not row.fits_digest]

    async def among(self, digests: Sequence[str]) -> list[TextRow]:
        return [*map(TextRow._make, await self.tables.among(f"{_ROWS} WHERE digest IN", digests))]

    async def words_of(self, owner: str) -> dict[str, str]:
        """All of one player's words, by digest."""
        select = "SELECT digest, words FROM main.personal_texts WHERE owner = ? ORDER BY digest"
        return dict(await self.tables.run((select, [owner])))

    async def delete(self, digest: str) -> None:
        await self.tables.run(
            ("DELETE FROM main.personal_texts WHERE digest = ?", [digest]),
            ("DELETE FROM main.unsettled_texts WHERE digest = ?", [digest]),
        )

    async def settle(self) -> None:
        """Where an event has taken the place, keeps the words only if that event refers to them."""
        while decided := await self.tables.run((_DECIDED, [])):
            for digest, state in decided:
                if digest.encode() not in bytes(state):
                    await self.delete(digest)
            forget = f"DELETE FROM main.unsettled_texts WHERE digest IN ({marks(decided)})"
            await self.tables.run((forget, [digest for digest, _ in decided]))

    async def unsettled(self) -> list[str]:
        found = await self.tables.run(("SELECT digest FROM main.unsettled_texts", []))
        return [digest for (digest,) in found]

    async def give_up(self, digest: str) -> None:
        """Deletes unsettled words, unless an event has taken their place after all."""
        await self.tables.run(
            (f"DELETE FROM main.personal_texts WHERE digest IN ({_STILL_ABSENT})", [digest]),
            (f"DELETE FROM main.unsettled_texts WHERE digest IN ({_STILL_ABSENT})", [digest]),
        )

    async def digests_of(self, owner: str) -> set[str]:
        """The digests of all of a player's words, once any inserts under way have finished."""
        select = ("SELECT digest FROM main.personal_texts WHERE owner = ?", [owner])
        return {digest for (digest,) in await self.tables.run_in_turn(owner, select)}

    async def delete_all_of(self, owner: str) -> None:
        await self.tables.run(
            ("DELETE FROM main.personal_texts WHERE owner = ?", [owner]),
            ("DELETE FROM main.index_names WHERE player = ?", [owner]),
        )
        if isinstance(self.tables.database, SQLite):
            await self._empty_write_ahead_log(self.tables.database)

    def rows(self) -> AsyncIterator[TextRow]:
        """Every stored text, a page at a time."""
        return (TextRow(*row) async for row in self.tables.walk(_PAGE_OF_ROWS, ""))

    async def _empty_write_ahead_log(self, sqlite: SQLite) -> None:
        """Empties SQLite's write-ahead log, whose old pages still hold the deleted words."""
        for pause in _CHECKPOINT_PAUSES:
            await asyncio.sleep(pause)
            if await self.tables.threads.run(sqlite.empty_write_ahead_log):
                return
        # Failing would stall the follower for as long as that reader likes.
        logger.warning(
            "Another program is reading the database, so its write-ahead log still holds "
            "erased words. Run `fairtable erase` again when that has finished."
        )
