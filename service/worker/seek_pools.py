"""The open seeks by their terms. Thousands may wait, so a round looks mainly at what changed."""

from domain.streams.seeks import SeekOpened, Terms
from projections.index import seeks as open_seeks
from service.store.index import Index

_UNCHANGED_PER_ROUND = 200


class SeekPools:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._progress: object = None
        self._terms: dict[str, Terms] = {}
        self._pools: dict[Terms, dict[str, SeekOpened]] = {}
        """In the order in which they were last given out."""
        self._fast: set[Terms] = set()
        self._allowance = 0

    async def due(self) -> list[SeekOpened]:
        """The seeks of every pool that is fast or has a newcomer, and of a few others in turn."""
        due = await self._catch_up() | self._fast
        self._allowance = min(self._allowance + _UNCHANGED_PER_ROUND, _UNCHANGED_PER_ROUND)
        for terms, pool in self._pools.items():
            if self._allowance <= 0:
                break
            if terms not in due:
                due.add(terms)
                self._allowance -= len(pool)
        for terms in due:
            self._pools[terms] = self._pools.pop(terms)
        return [seek for terms in due for seek in self._pools[terms].values()]

    async def _catch_up(self) -> set[Terms]:
        """Follows the index, and gives the terms of the new seeks."""
        if (progress := await self._index.progress()) == self._progress:
            return set()
        streams = await self._index.glance(open_seeks.streams)
        unknown = [*streams.difference(self._terms)]
        new = await self._index.glance(open_seeks.opened, unknown) if unknown else []
        for stream in self._terms.keys() - streams:
            terms = self._terms.pop(stream)
            del self._pools[terms][stream]
            if not self._pools[terms]:
                del self._pools[terms]
                self._fast.discard(terms)
        for seek in new:
            self._terms[seek.stream] = seek.terms
            self._pools.setdefault(seek.terms, {})[seek.stream] = seek
            if seek.terms.is_fast:
                self._fast.add(seek.terms)
        self._progress = progress
        return {seek.terms for seek in new}
