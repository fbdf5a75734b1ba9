"""The invitations that each player got in the last day. Like a rate, it restarts after a flush."""

from dataclasses import dataclass
from typing import NamedTuple

from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script

_DAY = 24 * 60 * 60

_ADMIT = Script(f"""
    local key, member, now = prefix .. 'invited:' .. args[1], args[2], tonumber(args[3])
    redis.call('ZREMRANGEBYSCORE', key, '-inf', now - {_DAY})
    if redis.call('ZSCORE', key, member) then return {{}} end
    local counted, by_host, by_strangers = redis.call('ZRANGE', key, 0, -1), 0, 0
    local host, kind = string.match(member, '^(%S+) (%S+)')
    for _, other in ipairs(counted) do
        local other_host, other_kind = string.match(other, '^(%S+) (%S+)')
        if other_host == host then by_host = by_host + 1 end
        if other_kind == 'stranger' and kind == 'stranger' then by_strangers = by_strangers + 1 end
    end
    if by_host >= tonumber(args[4]) or by_strangers >= tonumber(args[5]) then return counted end
    redis.call('ZADD', key, now, member)
    redis.call('EXPIRE', key, {_DAY})
    return {{}}
""")
_FORGET = Script("redis.call('ZREM', prefix .. 'invited:' .. args[1], args[2])")


class Counted(NamedTuple):
    host: str
    is_stranger: bool
    match_id: str
    key: str
    """Tells a retry, which counts once, from another invitation to the same match."""

    def __str__(self) -> str:
        kind = "stranger" if self.is_stranger else "rival"
        return f"{self.host} {kind} {self.match_id} {self.key}"

    @classmethod
    def parse(cls, member: bytes) -> "Counted":
        host, kind, match_id, key = member.decode().split()
        return cls(host, kind == "stranger", match_id, key)


@dataclass(frozen=True)
class InvitationCounts:
    """Counts the invitations that each player has had lately. Each method raises `RedisAway`."""

    keyspace: Keyspace

    async def admit(
        self, player: str, invitation: Counted, now: float, per_host: int, from_strangers: int
    ) -> list[Counted]:
        """Counts the invitation and gives nothing, or gives those that leave no room for it."""
        arguments = (player, str(invitation), now, per_host, from_strangers)
        return [*map(Counted.parse, await self.keyspace.run(_ADMIT, *arguments))]

    async def forget(self, player: str, invitation: Counted) -> None:
        await self.keyspace.run(_FORGET, player, str(invitation))
