"""The seeks whose players are there. Clients keep renewing it, so it returns after a flush."""

from dataclasses import dataclass

from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script

_RENEW = Script("""
    local key = prefix .. 'seekers'
    redis.call('ZADD', key, args[2], args[1])
    redis.call('EXPIRE', key, 60)
""")
_END = Script("redis.call('ZREM', prefix .. 'seekers', args[1])")
_ALL = Script("""
    redis.call('ZREMRANGEBYSCORE', prefix .. 'seekers', '-inf', args[1])
    return redis.call('ZRANGE', prefix .. 'seekers', 0, -1)
""")
_HOLDS = Script("""
    for at = 2, #args do
        local ends = tonumber(redis.call('ZSCORE', prefix .. 'seekers', args[at]))
        if not ends or ends <= tonumber(args[1]) then return 0 end
    end
    return 1
""")


@dataclass(frozen=True)
class Presence:
    """When each seeker was last seen, in seconds since 1970. Each method raises `RedisAway`."""

    keyspace: Keyspace

    async def renew(self, seek_id: str, until: float) -> None:
        await self.keyspace.run(_RENEW, seek_id, until)

    async def end(self, seek_id: str) -> None:
        await self.keyspace.run(_END, seek_id)

    async def seek_ids(self, now: float) -> set[str]:
        return {seek_id.decode() for seek_id in await self.keyspace.run(_ALL, now)}

    async def holds_for_all(self, seek_ids: list[str], now: float) -> bool:
        return bool(await self.keyspace.run(_HOLDS, now, *seek_ids))
