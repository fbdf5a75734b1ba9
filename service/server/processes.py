"""Several server processes on one port. uvicorn's supervisor replaces any that dies."""

import asyncio
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import uvicorn
from prometheus_client.multiprocess import mark_process_dead
from starlette.applications import Starlette
from uvicorn.supervisors import Multiprocess

from domain.values.errors import Code, Refusal
from service.telemetry import metrics

# The first health check waits for a new process's imports, which are slow on a busy machine.
# A process that dies during a check is replaced only when that check's time is up.
_HEALTH_CHECK_SECONDS = 30

logger = logging.getLogger(__name__)

Serve = Callable[[socket.socket], AbstractAsyncContextManager[None]]
"""Serves on the listener while its block runs. It must be picklable."""


def supervise(serve: Serve, listener: socket.socket, count: int) -> None:
    """Runs `count` processes until SIGTERM or SIGINT, and then drains them."""
    own_listener = partial(_same, listener)
    if sys.platform == "linux":
        # Only Linux deals connections out among listeners. With a shared one, a single process
        # would accept a whole burst, and keep those sockets for as long as they are open.
        is_dual = listener.family == socket.AF_INET6 and not listener.getsockopt(
            socket.IPPROTO_IPV6, socket.IPV6_V6ONLY
        )
        own_listener = partial(
            socket.create_server,
            listener.getsockname(),
            family=listener.family,
            backlog=2048,
            reuse_port=True,
            dualstack_ipv6=is_dual,
        )
        listener.close()  # It has shown that no other program has the port.
    config = uvicorn.Config(
        partial(Starlette, lifespan=partial(_life_of_a_child, serve, own_listener)),
        factory=True,
        lifespan="on",
        workers=count,
        log_config=None,
        timeout_worker_healthcheck=_HEALTH_CHECK_SECONDS,
    )
    with _metrics_folder() as os.environ[metrics.SHARED_FOLDER_VARIABLE]:
        Multiprocess(config, sockets=[]).run()


def _same(listener: socket.socket) -> socket.socket:
    return listener


@asynccontextmanager
async def _life_of_a_child(
    serve: Serve, listener: Callable[[], socket.socket], _: Starlette
) -> AsyncIterator[None]:
    loop, parent = asyncio.get_running_loop(), multiprocessing.parent_process()
    assert parent is not None

    def stop() -> None:
        loop.remove_reader(parent.sentinel)
        signal.raise_signal(signal.SIGTERM)

    loop.add_reader(parent.sentinel, stop)  # It becomes readable when the parent is killed.
    _forget_dead_processes()
    async with AsyncExitStack() as held:
        try:
            await held.enter_async_context(serve(listener()))
        except Refusal as refusal:
            # A failed start would stop the other processes too, so it ends as if it were told to.
            logger.error("A server process can't start. %s", refusal.message)
            stop()
        yield


def _forget_dead_processes() -> None:
    """Takes their last values out of the gauges."""
    gauges = Path(os.environ[metrics.SHARED_FOLDER_VARIABLE]).glob("gauge_live*.db")
    for pid in {int(path.stem.rpartition("_")[2]) for path in gauges}:
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            logger.warning("Process %d ended, and another takes its place.", pid)
            with suppress(FileNotFoundError):  # Another new process was quicker.
                mark_process_dead(pid)  # type: ignore[no-untyped-call]


def _metrics_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="fairtable-metrics-")
    except OSError:
        problem = "--workers needs a folder in which to add up metrics. Name one in TMPDIR."
        raise Refusal(Code.BAD_INPUT, problem) from None
