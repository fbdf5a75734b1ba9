"""Everything that a worker runs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

from service.worker.abandoning import (
    AbandoningHostless,
    AbandoningIdle,
    AbandoningUnfilled,
    CallingOff,
)
from service.worker.background import running
from service.worker.bots import Bots
from service.worker.clocks import Clocks
from service.worker.expiring import ExpiredCopies
from service.worker.follower import Follower
from service.worker.indexer import Indexer
from service.worker.matchmaker import Matchmaker
from service.worker.thinking import Thinking
from service.worker.unseating import UnseatingTheGone
from service.worker.unsettled_words import UnsettledWords
from service.worker.uptime import Uptime
from service.worker.webhooks.endpoints import WebhookEndpoints


@dataclass(frozen=True)
class Worker:
    follower: Follower
    indexer: Indexer
    webhooks: WebhookEndpoints
    expired_copies: ExpiredCopies
    uptime: Uptime
    thinking: Thinking
    bots: Bots
    clocks: Clocks
    matchmaker: Matchmaker
    unfilled: AbandoningUnfilled
    hostless: AbandoningHostless
    idle: AbandoningIdle
    no_shows: CallingOff
    unseating: UnseatingTheGone
    unsettled_words: UnsettledWords

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        with closing(self.uptime), closing(self.thinking):
            await self.uptime.confirm()
            await self.webhooks.register()
            async with running(
                self.follower.run,
                self.indexer.run,
                self.expired_copies.free,
                self.uptime.run,
                self.bots.run,
                self.clocks.run,
                self.clocks.give_back_after_outages,
                self.matchmaker.run,
                self.unfilled.run,
                self.hostless.run,
                self.idle.run,
                self.no_shows.run,
                self.unseating.run,
                self.unsettled_words.run,
                *self.webhooks.jobs(),
            ):
                yield
