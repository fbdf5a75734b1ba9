"""Whether any process listens on a channel."""

from dataclasses import dataclass

from redis.exceptions import RedisError

from projections.redis.keyspace import Keyspace


@dataclass(frozen=True)
class Listeners:
    keyspace: Keyspace

    async def are_absent(self, channel: str) -> bool:
        """Whether nobody is subscribed to the channel. False if Redis can't tell."""
        try:
            ((_, count),) = await self.keyspace.redis.pubsub_numsub(self.keyspace.root + channel)
        except (RedisError, OSError):
            return False
        return not count
