"""Liveness follows neither store. Readiness follows the database, and ends with draining."""

import asyncio
import logging

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from service.app import App
from service.store.database import DatabaseUnavailable
from service.telemetry import metrics

_WATCH_SECONDS = 1.0

logger = logging.getLogger(__name__)


def routes(app: App) -> list[BaseRoute]:
    async def live(request: Request) -> Response:
        return PlainTextResponse("ok\n")

    async def ready(request: Request) -> Response:
        if app.subscriptions.draining:
            return PlainTextResponse("shutting down\n", 503)
        if not await _database_answers(app):
            return PlainTextResponse("the database can't be reached\n", 503)
        return PlainTextResponse("ok\n")

    probes: list[BaseRoute] = [Route("/healthz", live), Route("/readyz", ready)]
    return probes if app.settings.metrics_port else [*probes, metrics_route()]


def metrics_route() -> Route:
    async def scrape(request: Request) -> Response:
        return Response(await asyncio.to_thread(metrics.exposition), media_type=metrics.MEDIA_TYPE)

    return Route("/metrics", scrape)


async def watch_stores(app: App) -> None:
    """Keeps `fairtable_store_up` current. Runs for ever."""
    is_up = True
    while True:
        metrics.STORE_UP.labels(app.database.dialect).set(is_up)
        if not app.settings.embedded:
            metrics.STORE_UP.labels("redis").set(app.keyspace.is_up)
        await asyncio.sleep(_WATCH_SECONDS)
        was_up, is_up = is_up, await _database_answers(app)
        if is_up and not was_up:
            logger.info("The database is back.")


async def _database_answers(app: App) -> bool:
    try:
        await app.log.last_position()
    except DatabaseUnavailable:
        return False
    return True
