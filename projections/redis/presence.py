"""Who is there: players, seekers and the followers of matches, across all processes.

Each process keeps a set of the names that it holds, and renews only that set's expiry. So an idle
player costs nothing, and the names of a process that dies go with it.
"""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress

from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script

_RENEW_SECONDS = 1.0
_EXPIRY_SECONDS = 10
_SETTLING_SECONDS = 5.0
"""How long all processes get to write their names again, after Redis may have lost them."""

# A name of the form `group/member` also enters a numbered list of changes, which each process reads
# as it renews. The empty name keeps a set in being.
_RENEW = Script(f"""
    local key = prefix .. 'presence:'
    local own, processes, changes = key .. args[1], key .. 'processes', key .. 'changes'
    local was_missing = redis.call('SADD', own, '')
    local number = tonumber(redis.call('ZREVRANGE', changes, 0, 0, 'WITHSCORES')[2]) or 0
    for at = 3, #args, 2 do
        if args[at + 1] == '1' then
            redis.call('SADD', own, args[at])
            redis.call('SADD', processes, args[1])
        else
            redis.call('SREM', own, args[at])
            redis.call('ZREM', key .. 'leases', args[at])
        end
        local group = string.match(args[at], '^([^/]*)/')
        if group then
            number = number + 1
            redis.call('ZADD', changes, number, group)
            redis.call('ZREMRANGEBYSCORE', changes, '-inf', number - 10000)
        end
    end
    redis.call('EXPIRE', own, {_EXPIRY_SECONDS})
    local alive = {{}}
    for _, process in ipairs(redis.call('SMEMBERS', processes)) do
        if redis.call('EXISTS', key .. process) == 1 then alive[#alive + 1] = process
        else redis.call('SREM', processes, process) end
    end
    local groups = redis.call('ZRANGEBYSCORE', changes, '(' .. args[2], '+inf')
    return {{was_missing, number, alive, groups}}
""")
_LEASE = Script("""
    local leases = prefix .. 'presence:leases'
    redis.call('ZREMRANGEBYSCORE', leases, '-inf', args[2])
    redis.call('ZADD', leases, args[3], args[1])
    redis.call('EXPIRE', leases, 60)
""")
_FIND = Script("""
    local key = prefix .. 'presence:'
    local processes, found = redis.call('SMEMBERS', key .. 'processes'), {}
    for at = 3, #args do
        local ends = tonumber(redis.call('ZSCORE', key .. 'leases', args[at])) or 0
        local is_there = ends > tonumber(args[2])
        for _, process in ipairs(processes) do
            is_there = is_there or redis.call('SISMEMBER', key .. process, args[at]) == 1
        end
        if is_there then found[#found + 1] = args[at] end
    end
    return {redis.call('EXISTS', key .. args[1]), found}
""")


def follower(match_id: str, player_id: str) -> str:
    """The name of a player who follows a match. Its group is the match's id."""
    return f"{match_id}/{player_id}"


class Presence:
    """A name is present while any process holds it, or it has a lease.

    Times are in seconds since 1970.
    """

    def __init__(self, keyspace: Keyspace) -> None:
        self._keyspace = keyspace
        self._held: Counter[str] = Counter()
        self._unwritten: set[str] = set()
        self._hurry = asyncio.Event()
        self._watchers: dict[str, set[Callable[[], None]]] = {}
        self._id = secrets.token_hex(8)
        self._written_at: int | None = None
        """The keyspace's `reconnections` when the set was first written, or None until it is."""
        self._last_change = 0
        self._alive: set[bytes] = set()
        self._unsettled_until: float | None = None

    @contextmanager
    def holding(self, name: str, linger_seconds: float = 0) -> Iterator[None]:
        """Holds the name while the block runs, and a while longer. Its lease ends with that."""
        self._count(name, 1)
        try:
            yield
        finally:
            if linger_seconds:
                asyncio.get_running_loop().call_later(linger_seconds, self._count, name, -1)
            else:
                self._count(name, -1)

    @contextmanager
    def watching(self, group: str, wake: Callable[[], None]) -> Iterator[None]:
        """Calls `wake` whenever a name of the group may have come or gone."""
        self._watchers.setdefault(group, set()).add(wake)
        try:
            yield
        finally:
            self._watchers[group].discard(wake)
            if not self._watchers[group]:
                del self._watchers[group]

    async def lease(self, name: str, now: float, seconds: float) -> None:
        """For someone who has no connection to be known by. Raises `RedisAway`."""
        await self._keyspace.run(_LEASE, name, now, now + seconds)

    async def present(self, names: Collection[str], now: float) -> set[str]:
        """The names that are known to be there. Raises `RedisAway`."""
        return (await self._find(names, now))[0]

    async def absent(self, names: Collection[str], now: float) -> set[str] | None:
        """The names that are known to be gone, or None if Redis can't tell just now."""
        with suppress(RedisAway):
            present, is_complete = await self._find(names, now)
            if is_complete:
                return set(names) - present
        return None

    async def run(self) -> None:
        """Writes this process's changes at once, and reads the others' each second, for ever."""
        while True:
            self._hurry.clear()
            try:
                await self._renew()
            except RedisAway:
                self._start_afresh()
            with suppress(TimeoutError):
                async with asyncio.timeout(_RENEW_SECONDS):
                    await self._hurry.wait()

    def _count(self, name: str, step: int) -> None:
        was_held = name in self._held
        self._held[name] += step
        if not self._held[name]:
            del self._held[name]
        if was_held != (name in self._held):
            self._unwritten.add(name)
            if self._keyspace.is_up:
                self._hurry.set()

    async def _find(self, names: Collection[str], now: float) -> tuple[set[str], bool]:
        has_own, found = await self._keyspace.run(_FIND, self._id, now, *names)
        is_lost = not has_own and self._written_at is not None
        present = {name.decode() for name in found} | (self._held.keys() & names)
        return present, not is_lost and self._unsettled_until is None

    async def _renew(self) -> None:
        names, self._unwritten = self._unwritten, set()
        changes = [part for name in names for part in (name, str(int(name in self._held)))]
        was_missing, self._last_change, alive, groups = await self._keyspace.run(
            _RENEW, self._id, self._last_change, *changes
        )
        if self._written_at is None:
            self._written_at = self._keyspace.reconnections
        elif was_missing or self._written_at != self._keyspace.reconnections:
            self._start_afresh()
            self._hurry.set()
            return
        has_settled = self._unsettled_until is not None and self._unsettled_until < time.monotonic()
        if has_settled:
            self._unsettled_until = None
        has_one_died, self._alive = not self._alive.issubset(alive), set(alive)
        for group in self._watchers if has_settled or has_one_died else map(bytes.decode, groups):
            for wake in self._watchers.get(group, ()):
                wake()

    def _start_afresh(self) -> None:
        """Leaves the old set to expire, since Redis may have lost any of the changes to it."""
        self._id, self._written_at = secrets.token_hex(8), None
        self._unwritten = set(self._held)
        self._unsettled_until = time.monotonic() + _SETTLING_SECONDS
