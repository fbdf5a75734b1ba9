"""What was lately said in each match. Redis alone holds it, and forgets it after a quiet minute."""

from datetime import datetime, timedelta

import msgspec

from domain.values import Value
from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script

KEPT_FOR = timedelta(minutes=1)

_MOST_KEPT = 64

_SAY = Script(f"""
    local key = prefix .. args[1]
    redis.call('RPUSH', key, args[2])
    redis.call('LTRIM', key, -{_MOST_KEPT}, -1)
    redis.call('EXPIRE', key, {KEPT_FOR.seconds})
    redis.pcall('PUBLISH', root .. args[1], '')
""")
_RECENT = Script("return redis.call('LRANGE', prefix .. args[1], 0, -1)")


def talk_channel(match_id: str) -> str:
    return f"talk:{match_id}"


class Remark(Value, frozen=True):
    id: str
    player_id: str
    seat: int
    phrase: str
    at: datetime


class RecentTalk:
    """The last minute's table talk of each match. Both methods raise `RedisAway`."""

    def __init__(self, keyspace: Keyspace) -> None:
        self._keyspace = keyspace

    async def add(self, match_id: str, remark: Remark) -> None:
        await self._keyspace.run(_SAY, talk_channel(match_id), msgspec.json.encode(remark))

    async def read(self, match_id: str) -> list[Remark]:
        """The match's recent remarks, the oldest first."""
        stored = await self._keyspace.run(_RECENT, talk_channel(match_id))
        # A script is sent again after a lost reply, so a remark may have been stored twice.
        return [msgspec.json.decode(one, type=Remark) for one in dict.fromkeys(stored)]
