"""Copies of the log's streams.

A copy is one hash, so it expires whole: a field for each version, `top` for the highest version
that was written, `whole` for how far it is complete from 1, and a snapshot. It is only served when
it is complete up to `top`, so writers may arrive in any order.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from projections.redis import player_changes
from projections.redis.keyspace import Keyspace
from projections.redis.marks import Mark
from projections.redis.scripts import Script

_PUT = Script(
    """
    local stream, needed_generation, first = args[1], args[2], tonumber(args[3])
    local snapshot, lifetime, mark = args[4], args[5], args[6]
    if needed_generation ~= '' and needed_generation ~= generation then return 1 end
    local key, last = prefix .. stream, first + #args - 7
    for start = first, last, 500 do
        local versions, missing = {}, {}
        for version = start, math.min(start + 499, last) do versions[#versions + 1] = version end
        for index, held in ipairs(redis.call('HMGET', key, unpack(versions))) do
            local state = args[versions[index] - first + 7]
            if not held then
                missing[#missing + 1] = versions[index]
                missing[#missing + 1] = state
            elseif held ~= state then return 0 end
        end
        if #missing > 0 then redis.call('HSET', key, unpack(missing)) end
    end
    local held = redis.call('HMGET', key, 'top', 'whole', 'snapshot_version')
    local top = math.max(tonumber(held[1]) or 0, last)
    local whole = tonumber(held[2]) or -1
    if whole < 0 and first == 1 then whole = 0 end
    if whole >= first - 1 then whole = math.max(whole, last) end
    while whole >= 0 and whole < top and redis.call('HEXISTS', key, whole + 1) == 1 do
        whole = whole + 1
    end
    if snapshot ~= '' and last > (tonumber(held[3]) or 0) then
        redis.call('HSET', key, 'top', top, 'whole', whole,
            'snapshot', snapshot, 'snapshot_version', last)
    else
        redis.call('HSET', key, 'top', top, 'whole', whole)
    end
    redis.call('EXPIRE', key, lifetime)
    if mark ~= '' then
        local head = redis.call('GET', prefix .. 'head') or '0'
        if tonumber(string.match(mark, '^%d+')) > tonumber(string.match(head, '^%d+')) then
            redis.call('SET', prefix .. 'head', mark)
        end
    end
    if needed_generation ~= '' then return 1 end
    redis.pcall('PUBLISH', root .. stream, last)
    """
    f"{player_changes.ANNOUNCE} return 1"
)

# Appends a whole commit group's moves in one call, where each follows the last entry of a complete
# copy. It returns the marks of the other entries, which must then go through `_PUT`. Sending an
# entry there twice is harmless. The signal carries the receipt that all viewers share, if any, and
# the entry. That saves its listeners a signature and a read.
_PUT_MOVES = Script(
    """
    local others, newest, newest_position = {}, nil, 0
    for at = 1, #args, 7 do
        local stream, version, state, snapshot, lifetime, mark, receipt = unpack(args, at, at + 6)
        local key = prefix .. stream
        local held = redis.call('HMGET', key, 'top', 'whole')
        if held[1] == held[2] and tonumber(held[1]) == version - 1 then
            redis.call('HSET', key, version, state, 'top', version, 'whole', version,
                'snapshot', snapshot, 'snapshot_version', version)
            redis.call('EXPIRE', key, lifetime)
            redis.pcall('PUBLISH', root .. stream, version .. ' ' .. receipt .. ' ' .. state)
            local position = tonumber(string.match(mark, '^%d+'))
            if position > newest_position then newest, newest_position = mark, position end
        else
            others[#others + 1] = mark
        end
    end
    local head = redis.call('GET', prefix .. 'head') or '0'
    if newest_position > tonumber(string.match(head, '^%d+')) then
        redis.call('SET', prefix .. 'head', newest)
    end
    return others
    """,
    shared=True,
)

_GET = Script("""
    local key, after, limit = prefix .. args[1], tonumber(args[2]), tonumber(args[3])
    local held = redis.call('HMGET', key, 'top', 'whole', 'snapshot_version')
    if not held[1] or held[1] ~= held[2] then return end
    local top, found = tonumber(held[1]), {''}
    if after < 0 then
        after = tonumber(held[3]) or 0
        if held[3] then found[1] = redis.call('HGET', key, 'snapshot') end
    end
    if limit >= 0 then top = math.min(top, limit) end
    for start = after + 1, top, 500 do
        local versions = {}
        for version = start, math.min(start + 499, top) do versions[#versions + 1] = version end
        for _, state in ipairs(redis.call('HMGET', key, unpack(versions))) do
            found[#found + 1] = state
        end
    end
    return found
""")

_BEHIND = Script("""
    local behind = {}
    for index = 1, #args, 2 do
        local held = redis.call('HMGET', prefix .. args[index], 'top', 'whole')
        local whole = tonumber(held[2])
        local reached = whole and (whole >= 0 and whole or tonumber(held[1]))
        if reached and reached < tonumber(args[index + 1]) then
            behind[#behind + 1] = args[index]
        end
    end
    return behind
""")

_UNLIKE = Script("""
    local unlike = {}
    for index = 1, #args, 3 do
        local version = args[index + 1]
        local held = redis.call('HMGET', prefix .. args[index], 'top', 'whole', version)
        if held[1] ~= version or held[2] ~= version
            or not string.find(held[3] or '', args[index + 2], 1, true) then
            unlike[#unlike + 1] = args[index]
        end
    end
    return unlike
""")

_DROP = Script("return redis.call('DEL', prefix .. args[1])")

_DROP_SOME = Script("""
    local found = redis.call('SCAN', args[1], 'MATCH', prefix .. '*', 'COUNT', 1000, 'TYPE', 'hash')
    for _, key in ipairs(found[2]) do
        if redis.call('HEXISTS', key, 'whole') == 1 then redis.call('DEL', key) end
    end
    return found[1]
""")


class Diverged(Exception):
    """Redis holds a different event from the log's at that version, as after a restore."""


class Copy(NamedTuple):
    snapshot: bytes | None
    states: Sequence[bytes]


class StreamCopies:
    def __init__(self, keyspace: Keyspace, idle_seconds: int) -> None:
        self._keyspace = keyspace
        self._idle_seconds = idle_seconds
        self.listeners: list[Callable[[str, int], None]] = []
        """Each gets the name and the version of a stream that was extended, unless by a move."""

    async def extend(
        self,
        stream: str,
        first: int,
        states: Sequence[bytes],
        snapshot: bytes = b"",
        mark: Mark | None = None,
        receipt: str = "",
    ) -> None:
        """Adds committed events from version `first` on, and signals on the stream's channel."""
        place = str(mark or "")
        if first > 1 and len(states) == 1 and snapshot and place:
            move = (stream, first, states[0], snapshot, self._idle_seconds, place, receipt)
            if place.encode() not in await self._keyspace.run(_PUT_MOVES, *move):
                return
        try:
            await self._put(stream, "", first, states, snapshot, place)
        finally:
            for listener in self.listeners:
                listener(stream, first + len(states) - 1)

    async def fill(
        self, stream: str, generation: str, states: Sequence[bytes], snapshot: bytes = b""
    ) -> None:
        """Copies a whole stream into Redis.

        It does nothing if `generation`, which was noted before the log was read, has ended since.
        """
        await self._put(stream, generation or "none", 1, states, snapshot, "")

    async def events(
        self, stream: str, after: int = 0, until: int | None = None
    ) -> Sequence[bytes] | None:
        """The stream's stored events, or None if Redis has no complete copy."""
        found = await self._keyspace.read(_GET, stream, after, -1 if until is None else until)
        return None if found is None else found[1:]

    async def latest(self, stream: str) -> Copy | None:
        """The snapshot and the events since, or all events if there is none. None on a miss."""
        found = await self._keyspace.read(_GET, stream, -1, -1)
        return None if found is None else Copy(found[0] or None, found[1:])

    async def behind(self, versions: Mapping[str, int]) -> list[str]:
        """The streams that have a copy which stops short of the given version."""
        pairs: list[Any] = [part for pair in versions.items() for part in pair]
        return [stream.decode() for stream in await self._keyspace.run(_BEHIND, *pairs)]

    async def not_ending_at(self, ends: Mapping[str, tuple[int, str]]) -> list[str]:
        """The streams without a whole copy whose last event has the given version and hash."""
        triples: list[Any] = [part for stream, end in ends.items() for part in (stream, *end)]
        return [stream.decode() for stream in await self._keyspace.read(_UNLIKE, *triples)]

    async def drop(self, stream: str) -> None:
        await self._keyspace.run(_DROP, stream)

    async def drop_all(self) -> None:
        cursor = 0
        while cursor := int(await self._keyspace.run(_DROP_SOME, cursor)):
            pass

    async def _put(
        self,
        stream: str,
        generation: str,
        first: int,
        states: Sequence[bytes],
        snapshot: bytes,
        mark: str,
    ) -> None:
        run, lifetime = self._keyspace.run, self._idle_seconds
        if not await run(_PUT, stream, generation, first, snapshot, lifetime, mark, *states):
            raise Diverged(stream)
