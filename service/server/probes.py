"""Liveness follows neither store. Readiness follows the database, and ends with draining.

A database that answers but takes no commits leaves a process ready, so that reading goes on.
"""

import asyncio
import logging
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from projections.redis.keyspace import Keyspace
from service.players.subscriptions import Subscriptions
from service.settings import Settings
from service.store.database import Database, DatabaseUnavailable
from service.store.log import Log
from service.store.lull import until_tick
from service.store.writability import Writability
from service.telemetry import metrics

_WATCH_SECONDS = 1.0

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Probes:
    settings: Settings
    database: Database
    log: Log
    keyspace: Keyspace
    writability: Writability
    subscriptions: Subscriptions

    def routes(self) -> list[BaseRoute]:
        return [Route("/healthz", self._live), Route("/readyz", self._ready)]

    async def watch_stores(self) -> None:
        """Keeps `fairtable_store_up` and `fairtable_store_writable` current. Runs for ever."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch_answers())
            tasks.create_task(self._watch_commits())

    async def _watch_commits(self) -> None:
        while True:
            await self.writability.check()
            await asyncio.sleep(until_tick(_WATCH_SECONDS))

    async def _watch_answers(self) -> None:
        is_up = True
        while True:
            metrics.STORE_UP.labels(self.database.dialect).set(is_up)
            if not self.settings.embedded:
                metrics.STORE_UP.labels("redis").set(self.keyspace.is_up)
            await asyncio.sleep(until_tick(_WATCH_SECONDS))
            was_up, is_up = is_up, await self._database_answers()
            if is_up and not was_up:
                logger.info("The database is back.")

    async def _live(self, request: Request) -> Response:
        return PlainTextResponse("ok\n")

    async def _ready(self, request: Request) -> Response:
        if self.subscriptions.draining:
            return PlainTextResponse("shutting down\n", 503)
        if not await self._database_answers():
            return PlainTextResponse("the database can't be reached\n", 503)
        return PlainTextResponse("ok\n")

    async def _database_answers(self) -> bool:
        try:
            await self.log.last_position()
        except DatabaseUnavailable:
            return False
        return True


def metrics_route() -> Route:
    async def scrape(request: Request) -> Response:
        return Response(await asyncio.to_thread(metrics.exposition), media_type=metrics.MEDIA_TYPE)

    return Route("/metrics", scrape)
