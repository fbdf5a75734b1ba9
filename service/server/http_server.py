"""Runs an ASGI application until it is told to stop."""

import asyncio
import errno
import logging
import math
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Coroutine, Generator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from functools import partial
from typing import Any, TypeVar, cast

import uvicorn
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from domain.values.errors import Code, Refusal
from domain.values.terminal import printable
from service.players.subscriptions import Subscriptions
from service.server.bounded_http import KEEP_ALIVE_SECONDS, BoundedHttp
from service.server.bounded_websocket import BoundedWebSocket
from service.server.door import Door
from service.server.memory import collect_closed
from service.server.observing import Observed
from service.server.probes import Probes, metrics_route
from service.settings import Settings
from service.worker.background import running

T = TypeVar("T")

# A query's thread needs the GIL several times, and a busy loop would make it wait 5 ms for each.
_SWITCH_SECONDS = 0.001

logger = logging.getLogger(__name__)


def run(main: Coroutine[Any, Any, T]) -> T:
    if sys.platform == "win32":  # Its default event loop can't watch psycopg's socket.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(main)
    import uvloop

    return uvloop.run(main)


def listen(host: str, port: int, chosen_by: str = "--port") -> socket.socket:
    try:
        is_dual = host == "*" and socket.has_dualstack_ipv6()
        address = "::" if is_dual else "0.0.0.0" if host == "*" else host
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server(
            (address, port), family=family, backlog=2048, dualstack_ipv6=is_dual
        )
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "There is no such address"
        advice = chosen_by if number in (errno.EADDRINUSE, errno.EACCES) else "--host"
        problem = f"Can't listen on {host}:{port}: {reason}. Choose another with {advice}."
        raise Refusal(Code.BAD_INPUT, printable(problem)) from None


def metrics_listeners(settings: Settings, host: str) -> list[socket.socket]:
    port = settings.metrics_port
    return [listen(host, port, "FAIRTABLE_METRICS_PORT")] if port else []


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, application: ASGIApp, probes: Probes, subscriptions: Subscriptions) -> None:
        settings = probes.settings
        if port := settings.metrics_port:
            application = _with_metrics_on(port, application)
        self._observed = Observed(application, settings)
        self._door = Door(settings)
        config = uvicorn.Config(
            self._observed,
            http=cast(Any, partial(BoundedHttp, self._door)),
            ws=cast(Any, partial(BoundedWebSocket, self._door)),
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            # Up to here, a frame is refused with TOO_LARGE; beyond, with 1009.
            ws_max_size=4 * settings.limits.max_body_bytes,
            ws_per_message_deflate=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=math.ceil(settings.drain_seconds),
        )
        super().__init__(config)
        self._takes_signals = True
        self._probes = probes
        self._subscriptions = subscriptions

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        for listener in sockets or ():
            _drop_deaf_peers(listener)
        async with running(
            self._probes.watch_stores,
            self._door.close_overdue,
            partial(collect_closed, self.server_state.connections),
        ):
            await super().serve(sockets)
        self._observed.flush()

    @asynccontextmanager
    async def in_background(self, sockets: list[socket.socket]) -> AsyncIterator[None]:
        """Serves while the block runs, and then drains. Signals are left to the caller."""
        self._takes_signals = False
        serving = asyncio.create_task(self.serve(sockets))
        try:
            yield
        finally:
            self.should_exit = True
            await serving

    @contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        with super().capture_signals() if self._takes_signals else nullcontext():
            yield

    def handle_exit(self, sig: int, frame: object) -> None:
        """Starts to shut down.

        Stock uvicorn raises the signal again, which would skip our cleanup.
        """
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("Draining: subscribers are told to reconnect, and requests may finish.")
        # Stop listening first, since uvicorn never closes a connection accepted at the last moment.
        for server in self.servers:
            server.close()
        self._subscriptions.drain()
        await self._let_subscribers_hear()
        await super().shutdown(sockets)

    async def _let_subscribers_hear(self) -> None:
        """Gives subscribers time to send their last message before their sockets close."""
        for _ in range(10):
            await asyncio.sleep(0.01)


def _with_metrics_on(port: int, application: ASGIApp) -> ASGIApp:
    scraping = Router([metrics_route()])

    async def by_port(scope: Scope, receive: Receive, send: Send) -> None:
        await (scraping if scope["server"][1] == port else application)(scope, receive, send)

    return by_port


def _drop_deaf_peers(listener: socket.socket) -> None:
    """Sets a timeout that connections inherit, so a peer that never reads can't hold a buffer."""
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)
