"""Erasing a player. The log notes it first, so the follower can finish what a crash cut off."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, NamedTuple

from domain.values import doc
from domain.values.shown import Id
from projections.redis.connection import RedisAway
from service.limits.inputs import checked_id
from service.players.blocks import Blocks
from service.players.registry import Players
from service.players.texts import Texts
from service.store.rows.sign_in_keys import SignInKeys

logger = logging.getLogger(__name__)


class Erasure(NamedTuple):
    """A player's words are gone, and her tokens have ended."""

    player_id: Annotated[Id, doc("The id under which her matches still know her.")]
    erased_at: Annotated[datetime, doc("When she was first erased.")]


@dataclass(frozen=True)
class Erasing:
    players: Players
    texts: Texts
    sign_in_keys: SignInKeys
    blocks: Blocks

    async def erase(self, player_id: str) -> Erasure:
        """Erases a player. It is safe to repeat."""
        first, *_ = await self.players.note_erasure(checked_id("player", player_id))
        # After a restore, this log line tells the operator which erasures to repeat.
        logger.info("Erased player %s.", player_id)
        with suppress(RedisAway):  # The follower clears Redis when it is back.
            await self.remove_words(player_id)
        return Erasure(player_id, first.at)

    async def remove_words(self, player_id: str) -> None:
        """Deletes an erased player's words and keys.

        Raises `RedisAway` if Redis still has copies.
        """
        try:
            noted = await self.players.note_erasure(player_id)
            digests = [text.digest for note in noted for text in note.texts]
        except ValueError:  # The player's stream is damaged, but the words must still be deleted.
            digests = [*await self.texts.digests_of(player_id)]
        await self.sign_in_keys.delete_all_of(player_id)
        await self.blocks.delete_made_by(player_id)
        await self.texts.erase(player_id, digests)
