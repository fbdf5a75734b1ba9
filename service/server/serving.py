"""One process of the service, as `fairtable serve`, `fairtable worker` and the tests start it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from starlette.applications import Starlette
from starlette.types import ASGIApp

from service.bootstrap import Container, bootstrap
from service.matches.rewinds import Rewinds
from service.players.subscriptions import Subscriptions
from service.server.application import Api
from service.server.http_server import Server
from service.server.probes import Probes, metrics_route
from service.settings import Settings
from service.worker.background import running
from service.worker.jobs import Worker
from service.worker.uptime import Heartbeat


@asynccontextmanager
async def serving(
    settings: Settings, *, api: bool = True, worker: bool = True, **wiring: Any
) -> AsyncIterator[tuple[Container, Server]]:
    """Starts the service, and gives a server that has no sockets yet.

    Without `api`, its port is not public, and answers only the probes and the metrics.
    """
    async with AsyncExitStack() as held:
        started = bootstrap(settings, may_upgrade=api, **wiring)
        container = await held.enter_async_context(started)
        await container[Rewinds].look()
        await held.enter_async_context(running(container[Rewinds].watch))
        if api:
            await held.enter_async_context(container[Heartbeat].beating())
        if worker:
            await held.enter_async_context(container[Worker].working())
        probes = container[Probes]
        private = [*probes.routes(), *([] if settings.metrics_port else [metrics_route()])]
        application: ASGIApp = container[Api] if api else Starlette(routes=private)
        yield container, Server(application, probes, container[Subscriptions])
