"""Several server processes on one port, under a parent that replaces any that dies."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from prometheus_client.multiprocess import mark_process_dead

from domain.values.errors import Code, Refusal
from service.telemetry import metrics

_RESTART_SECONDS = 1.0

logger = logging.getLogger(__name__)

_spawning = multiprocessing.get_context("spawn")

Serve = Callable[[list[socket.socket], Connection], None]
"""Sends None down the pipe once it serves, and drains when the pipe's other end closes."""


@dataclass
class _Child:
    listeners: list[socket.socket]
    process: BaseProcess
    pipe: Connection


def spread(listener: socket.socket, count: int) -> list[socket.socket]:
    """A listener for each process. With a shared one, one process would accept a whole burst."""
    if sys.platform != "linux":  # Only Linux deals connections out among listeners.
        return [listener] * count
    address, family = listener.getsockname(), listener.family
    is_dual = family == socket.AF_INET6 and not listener.getsockopt(
        socket.IPPROTO_IPV6, socket.IPV6_V6ONLY
    )
    listener.close()  # It has shown that no other program has the port.
    return [
        socket.create_server(
            address, family=family, backlog=2048, reuse_port=True, dualstack_ipv6=is_dual
        )
        for _ in range(count)
    ]


def supervise(
    serve: Serve, listeners: Sequence[list[socket.socket]], on_ready: Callable[[], None]
) -> None:
    """Runs a process for each set of listeners until SIGTERM or SIGINT, and then drains them."""
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: signals.append(number))
    with _metrics_folder() as os.environ[metrics.SHARED_FOLDER_VARIABLE]:
        children = [_start(serve, own) for own in listeners]
        try:
            for child in children:
                while not signals and not child.pipe.poll(0.1):
                    continue
                if not signals and (problem := _problem_of(child)):
                    raise Refusal(Code.UNAVAILABLE, problem)
            if not signals:
                on_ready()
            while not signals:
                if wait([child.process.sentinel for child in children], 0.1):
                    time.sleep(_RESTART_SECONDS)
                    children = [child if signals else _kept(serve, child) for child in children]
        finally:
            for child in children:
                child.pipe.close()
                for listener in child.listeners:
                    listener.close()
            for child in children:
                child.process.join()


def _metrics_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="fairtable-metrics-")
    except OSError:
        problem = "--workers needs a folder in which to add up metrics. Name one in TMPDIR."
        raise Refusal(Code.BAD_INPUT, problem) from None


def _start(serve: Serve, listeners: list[socket.socket]) -> _Child:
    ours, theirs = _spawning.Pipe()
    process = _spawning.Process(target=_child_main, args=(serve, listeners, theirs))
    process.start()
    theirs.close()
    return _Child(listeners, process, ours)


def _kept(serve: Serve, child: _Child) -> _Child:
    """The same child if it is alive, or else a new one that takes over its listeners."""
    if child.process.is_alive():
        return child
    problem = _problem_of(child) or _ending_of(child)
    logger.error("A server process is being replaced. %s", problem)
    child.pipe.close()
    mark_process_dead(child.process.pid)  # type: ignore[no-untyped-call]
    return _start(serve, child.listeners)


def _problem_of(child: _Child) -> str | None:
    try:
        problem: str | None = child.pipe.recv()
    except (EOFError, OSError):
        return _ending_of(child)
    return problem


def _ending_of(child: _Child) -> str:
    child.process.join()
    return f"Process {child.process.pid} ended with status {child.process.exitcode}."


def _child_main(serve: Serve, listeners: list[socket.socket], parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too.
    try:
        serve(listeners, parent)
    except Refusal as refusal:
        with suppress(OSError):
            parent.send(refusal.message)
    except Exception:
        logger.exception("A server process failed.")
        sys.exit(1)
