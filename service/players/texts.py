"""Personal text: written to its table first, and joined to a view when that is read."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from domain.values.personal_text import PersonalText
from projections.copies.texts import ERASED, TextCopies
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from service.store.rows.text_rows import TextRows


@dataclass(frozen=True)
class Texts:
    rows: TextRows
    keyspace: Keyspace
    copies: TextCopies

    async def words(self, text: PersonalText | None) -> str | None:
        """The words of a text. None if there is no text, or it is withheld or erased."""
        if text is None or not text.digest:
            return None
        with suppress(RedisAway):
            if (copy := await self.copies.words(text.digest)) is not None:
                return copy or None
        generation = self.keyspace.generation
        words = await self.rows.words(text.digest)
        with suppress(RedisAway):
            await self.copies.fill(text.digest, words or ERASED, generation)
        return words

    async def digests_of(self, owner: str) -> set[str]:
        return await self.rows.digests_of(owner)

    async def erase(self, owner: str, digests: Sequence[str]) -> None:
        """Deletes all of a player's words. Raises `RedisAway` if Redis still has copies."""
        await self.rows.delete_all_of(owner)
        await self.copies.erase(digests)
        await self.keyspace.sweep()
