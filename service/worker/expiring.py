"""Frees expired copies in embedded mode, whose stand-in for Redis has no task of its own for it."""

import asyncio
from dataclasses import dataclass

from projections.redis.keyspace import Keyspace
from service.settings import Settings

_SECONDS = 5.0


@dataclass(frozen=True)
class ExpiredCopies:
    keyspace: Keyspace
    settings: Settings

    async def free(self) -> None:
        """Makes the embedded Redis drop its expired keys, for ever."""
        while True:
            await asyncio.sleep(_SECONDS)
            if self.settings.embedded:
                await self.keyspace.redis.dbsize()  # It drops expired keys in order to count.
