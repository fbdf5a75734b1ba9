"""Copies of personal text. An erased text leaves a tombstone, so it can't be cached again."""

from collections.abc import Sequence

from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script

ERASED = ""

_GET = Script("return redis.call('GET', prefix .. 'text:' .. args[1])")
_FILL = Script("""
    if generation == args[4] then
        redis.call('SET', prefix .. 'text:' .. args[1], args[2], 'NX', 'EX', args[3])
    end
""")
_ERASE = Script("""
    for index = 2, #args do
        redis.call('SET', prefix .. 'text:' .. args[index], '', 'EX', args[1])
    end
""")


class TextCopies:
    def __init__(self, keyspace: Keyspace, idle_seconds: int) -> None:
        self._keyspace = keyspace
        self._idle_seconds = idle_seconds

    async def words(self, digest: str) -> str | None:
        """The cached words, None on a miss, or `ERASED` for words that were erased."""
        found: bytes | None = await self._keyspace.read(_GET, digest)
        return None if found is None else found.decode()

    async def fill(self, digest: str, words: str, generation: str) -> None:
        await self._keyspace.run(_FILL, digest, words, self._idle_seconds, generation)

    async def erase(self, digests: Sequence[str]) -> None:
        await self._keyspace.run(_ERASE, self._idle_seconds, *digests)
