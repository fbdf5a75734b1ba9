"""Pairs the open seeks, and ends those that are over. Any number of workers may do so at once."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import combinations

from cachetools import TTLCache

from domain.match.pairing import Seeker, companies
from domain.streams.seeks import SeekOpened, SeekStatus, Terms
from domain.values.errors import Code, Refusal
from projections.redis.connection import RedisAway
from projections.redis.presence import Presence
from service.players.seeks import Seeks
from service.settings.seating import Seating
from service.store.lull import Lull
from service.store.time import Now
from service.usecases.quick_match.meeting_seeks import MeetingSeeks
from service.worker.seek_pools import SeekPools

LONGEST_ABSENCE = timedelta(minutes=1)
"""How long a seek for a fast game waits for its player to reconnect."""
_ROUND_SECONDS = 0.25
_AT_ONCE = 32
_SET_ASIDE_SECONDS = 15.0
_APART_SECONDS = 60.0
_REMEMBERED = 50_000

logger = logging.getLogger(__name__)


class Matchmaker:
    def __init__(
        self,
        pools: SeekPools,
        seeks: Seeks,
        meeting: MeetingSeeks,
        presence: Presence,
        seating: Seating,
        now: Now,
        lull: Lull,
    ) -> None:
        self._pools = pools
        self._seeks = seeks
        self._meeting = meeting
        self._presence = presence
        self._seating = seating
        self._now = now
        self._lull = lull
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._absent_since: dict[str, datetime] = {}
        # Seeks that the worker failed at, and those that have closed but are still in the index.
        self._set_aside: TTLCache[str, bool] = TTLCache(_REMEMBERED, _SET_ASIDE_SECONDS)
        # Pairs of players, each with whether it is for fast seeks that they are kept apart.
        self._kept_apart: TTLCache[tuple[frozenset[str], bool], bool] = TTLCache(
            _REMEMBERED, _APART_SECONDS
        )

    async def run(self) -> None:
        """Pairs the open seeks, for ever."""
        while True:
            began = time.monotonic()
            try:
                await self.step()
            except Refusal as refusal:
                if refusal.code is not Code.UNAVAILABLE:
                    raise
            pause = max(began + _ROUND_SECONDS - time.monotonic(), _ROUND_SECONDS / 2)
            if self._pools.are_asleep:
                await self._lull.pause(asyncio.Event(), pause)
            else:
                await asyncio.sleep(pause)

    async def step(self) -> None:
        listed = await self._pools.due()
        seeks = [seek for seek in listed if not self._set_aside.get(seek.seek_id)]
        now = self._now()
        present = await self._note_absences(seeks, now)
        over, pools = [], defaultdict[Terms, list[SeekOpened]](list)
        for seek in seeks:
            absence = now - self._absent_since.get(seek.seek_id, now)
            if seek.expires_at <= now or absence >= LONGEST_ABSENCE:
                over.append(seek)
            elif seek.seek_id in present or not seek.terms.is_fast:
                pools[seek.terms].append(seek)
        seated = [company for pool in pools.values() for company in self._companies(pool, now)]
        await asyncio.gather(
            *(self._sparing_others(company, self._seat(company)) for company in seated),
            *(self._sparing_others([seek], self._expire(seek)) for seek in over),
        )

    async def _note_absences(self, seeks: Iterable[SeekOpened], now: datetime) -> set[str]:
        """Gives the fast seeks whose players are there. Without Redis, nobody is there or gone."""
        fast = {seek.seek_id for seek in seeks if seek.terms.is_fast}
        earlier, self._absent_since = self._absent_since, {}
        with suppress(RedisAway):
            present = await self._presence.present(fast, now.timestamp()) if fast else set()
            self._absent_since = {seek_id: earlier.get(seek_id, now) for seek_id in fast - present}
            return present
        return set()

    def _companies(self, pool: list[SeekOpened], now: datetime) -> Iterator[list[SeekOpened]]:
        by_player = {seek.player: seek for seek in pool}
        seekers = (
            Seeker(
                seek.player,
                seek.skill_thousandths / 1000,
                max((now - seek.waiting_since).total_seconds(), 0),
                seek.bots_after_seconds,
            )
            for seek in by_player.values()
        )
        terms, widening = pool[0].terms, self._seating.seek_widening
        may_sit = partial(self._may_sit, terms.is_fast)
        for company in companies(seekers, terms.seats, widening, may_sit):
            yield [by_player[seeker.player] for seeker in company]

    def _may_sit(self, is_fast: bool, one: str, other: str) -> bool:
        return not self._kept_apart.get((frozenset((one, other)), is_fast))

    async def _seat(self, company: list[SeekOpened]) -> None:
        outcome = await self._meeting.seat(company)
        for seek_id in outcome.closed:
            self._set_aside[seek_id] = True
        for pair in outcome.kept_apart:
            self._kept_apart[pair, company[0].terms.is_fast] = True

    async def _expire(self, seek: SeekOpened) -> None:
        await self._seeks.close(seek.seek_id, SeekStatus.EXPIRED)
        self._set_aside[seek.seek_id] = True

    async def _sparing_others(self, seeks: list[SeekOpened], work: Awaitable[None]) -> None:
        try:
            async with self._turns:
                await work
        except Exception as error:
            if not isinstance(error, Refusal) or error.code is not Code.UNAVAILABLE:
                logger.exception("The worker failed at seek %s, and will retry.", seeks[0].seek_id)
                for seek in seeks:
                    self._set_aside[seek.seek_id] = True
                # The fault may lie with one of them, so the others get new company next time.
                for one, other in combinations(seeks, 2):
                    self._kept_apart[frozenset((one.player, other.player)), one.terms.is_fast] = (
                        True
                    )
