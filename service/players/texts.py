"""Personal text: written to its table first, and joined to a view when that is read."""

import asyncio
from contextlib import suppress
from typing import TypeVar

from domain.values.personal_text import PersonalText, replace_texts
from projections.copies.texts import ERASED, TextCopies
from projections.redis.keyspace import Keyspace, RedisAway
from service.store.text_rows import TextRow, TextRows

T = TypeVar("T")


class Texts:
    def __init__(self, table: TextRows, keyspace: Keyspace, copies: TextCopies) -> None:
        self.table = table
        self.copies = copies
        self._keyspace = keyspace

    async def keep(self, owner: str, words: str) -> PersonalText:
        row = TextRow.salted(owner, words)
        await self.table.insert(row)
        return row.stand_in

    async def words(self, text: PersonalText | None) -> str | None:
        """None if there is no text, or it is withheld or erased."""
        if text is None or not text.digest:
            return None
        with suppress(RedisAway):
            if (copy := await self.copies.words(text.digest)) is not None:
                return copy or None
        generation = self._keyspace.generation
        words = await self.table.words(text.digest)
        with suppress(RedisAway):
            await self.copies.fill(text.digest, words or ERASED, generation)
        return words

    async def join(self, value: T) -> T:
        """A copy of `value` in which each `PersonalText` has its words."""
        found: dict[PersonalText, PersonalText] = {}
        replace_texts(value, lambda text: found.setdefault(text, text))
        if not found:
            return value
        words = dict(zip(found, await asyncio.gather(*map(self.words, found)), strict=True))
        return replace_texts(value, lambda text: PersonalText(text.digest, words[text]))
