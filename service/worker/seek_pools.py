"""The open seeks by their terms. Thousands may wait, so a round looks mainly at what changed."""

from datetime import datetime, timedelta

from domain.streams.player import PlayerErased
from domain.streams.seeks import SeekClosed, SeekOpened, Terms
from domain.streams.topics import topic_of
from projections.index import seeks as open_seeks
from projections.redis.marks import Mark
from service.store.index import Index
from service.store.log import Log
from service.store.time import Now

_UNCHANGED_PER_ROUND = 200
_TOPICS = [topic_of(SeekOpened), topic_of(SeekClosed), topic_of(PlayerErased)]


class SeekPools:
    def __init__(self, index: Index, log: Log, now: Now) -> None:
        self._index = index
        self._log = log
        self._now = now
        self._mark = Mark(-1)
        self._terms: dict[str, Terms] = {}
        self._pools: dict[Terms, dict[str, SeekOpened]] = {}
        self._fast: set[Terms] = set()
        self._in_turn: dict[Terms, None] = {}
        """The slow pools that a round may change, in the order in which they were given out."""
        self._asleep: dict[Terms, datetime] = {}
        """The slow pools that can't fill a table, and when a seek in each expires or takes bots."""
        self._allowance = 0

    @property
    def are_asleep(self) -> bool:
        return not (self._fast or self._in_turn)

    async def due(self) -> list[SeekOpened]:
        """The seeks of every pool that is fast or has a newcomer, and of a few others in turn."""
        due, now = await self._catch_up() | self._fast, self._now()
        if min(self._asleep.values(), default=now) <= now:
            for terms in [terms for terms, until in self._asleep.items() if until <= now]:
                self._file(terms, now)
        self._allowance = min(self._allowance + _UNCHANGED_PER_ROUND, _UNCHANGED_PER_ROUND)
        for terms in self._in_turn:
            if self._allowance <= 0:
                break
            if terms not in due:
                due.add(terms)
                self._allowance -= len(self._pools[terms])
        for terms in due:
            self._file(terms, now)
        return [seek for terms in due for seek in self._pools[terms].values()]

    def _file(self, terms: Terms, now: datetime) -> None:
        self._unfile(terms)
        seeks = self._pools[terms].values()
        if terms.is_fast:
            self._fast.add(terms)
        elif len(seeks) < terms.seats and (until := min(map(_unchanged_until, seeks))) > now:
            self._asleep[terms] = until
        else:
            self._in_turn[terms] = None

    def _unfile(self, terms: Terms) -> None:
        self._fast.discard(terms)
        self._in_turn.pop(terms, None)
        self._asleep.pop(terms, None)

    async def _catch_up(self) -> set[Terms]:
        """Follows the index, and gives the terms of the new seeks."""
        mark = (await self._index.progress()).mark
        after, until = self._mark.position, mark.position
        if mark == self._mark or (
            0 <= after < until and not await self._log.has_any(_TOPICS, after, until)
        ):
            self._mark = mark
            return set()
        streams = await self._index.glance(open_seeks.streams)
        unknown = [*streams.difference(self._terms)]
        new = await self._index.glance(open_seeks.opened, unknown) if unknown else []
        for stream in self._terms.keys() - streams:
            terms = self._terms.pop(stream)
            del self._pools[terms][stream]
            if not self._pools[terms]:
                del self._pools[terms]
                self._unfile(terms)
        for seek in new:
            self._terms[seek.stream] = seek.terms
            self._pools.setdefault(seek.terms, {})[seek.stream] = seek
        self._mark = mark
        return {seek.terms for seek in new}


def _unchanged_until(seek: SeekOpened) -> datetime:
    if seek.bots_after_seconds is None:
        return seek.expires_at
    return min(seek.expires_at, seek.waiting_since + timedelta(seconds=seek.bots_after_seconds))
