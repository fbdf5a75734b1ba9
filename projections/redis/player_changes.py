"""One signal for a change to any player. Each has a number, so that a lost one is noticed."""

from dataclasses import dataclass
from typing import NamedTuple

from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script

CHANNEL = "players"

ANNOUNCE = f"""
    if last > 1 and string.sub(stream, 1, 7) == 'player:' then
        local number = (tonumber(redis.call('GET', prefix .. 'player-changes')) or 0) + 1
        redis.call('SET', prefix .. 'player-changes', number)
        redis.pcall('PUBLISH', root .. '{CHANNEL}', number .. ' ' .. string.sub(stream, 8))
    end
"""
"""Lua for the script that has just extended the copy of `stream` up to the version `last`."""

_LATEST = Script("return tonumber(redis.call('GET', prefix .. 'player-changes')) or 0")


class PlayerChange(NamedTuple):
    number: int
    player_id: str

    @classmethod
    def of(cls, message: bytes) -> "PlayerChange":
        number, _, player_id = message.decode(errors="replace").partition(" ")
        return cls(int(number) if number.isdecimal() else 0, player_id)


@dataclass(frozen=True)
class PlayerChanges:
    keyspace: Keyspace

    async def latest(self) -> int:
        """The number of the latest change. Raises `RedisAway`."""
        return int(await self.keyspace.read(_LATEST))
