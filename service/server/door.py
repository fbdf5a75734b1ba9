"""Counts a process's connections, and closes those that keep it waiting."""

import asyncio
import logging
import sys
import time
from collections import Counter, OrderedDict
from contextlib import suppress
from typing import NamedTuple, Protocol

from service.api.http.addresses import client_address, is_proxy
from service.server.readers_queue import ReadersQueue
from service.settings import Settings
from service.store.lull import until_tick

_SPARE_CONNECTIONS = 32
"""Let in above the limit, so that probes are answered and others are told why not."""
_MOST_OTHER_FILES = 1024
_SWEEP_SECONDS = 0.25

logger = logging.getLogger(__name__)


class Visitor(Protocol):
    transport: asyncio.Transport

    def time_out(self) -> None:
        """Ends the connection, because its client has taken too long."""


class _Wait(NamedTuple):
    visitor: Visitor
    until: float


class Door:
    def __init__(self, settings: Settings) -> None:
        self.limits = settings.limits
        self.readers = ReadersQueue()
        self._proxies = settings.sign_in.trusted_proxies
        self._most = _affordable(settings.limits.max_connections)
        self._open: dict[asyncio.Transport, str | None] = {}
        self._by_address: Counter[str] = Counter()
        self._waits: OrderedDict[asyncio.Transport, _Wait] = OrderedDict()
        """The connections on which the next step is the client's, the longest waiting first."""

    def enter(self, visitor: Visitor, peer: str) -> bool:
        """Counts a new connection, and says whether its address is within its own limit."""
        self._open[visitor.transport] = None
        self.wait_for(visitor, self.limits.request_seconds)
        self._shed_down_to(self._most + _SPARE_CONNECTIONS)
        most = self.limits.max_address_connections
        if most is None or is_proxy(peer, self._proxies) or visitor.transport not in self._open:
            return True
        address = client_address(peer, (), ())
        if self._by_address[address] >= most:
            return False
        self._open[visitor.transport] = address
        self._by_address[address] += 1
        return True

    def leave(self, transport: asyncio.Transport) -> None:
        self._waits.pop(transport, None)
        if (address := self._open.pop(transport, None)) is not None:
            self._by_address[address] -= 1
            if not self._by_address[address]:
                del self._by_address[address]

    def wait_for(self, visitor: Visitor, seconds: float) -> None:
        if visitor.transport in self._open:
            self._waits[visitor.transport] = _Wait(visitor, time.monotonic() + seconds)
            self._waits.move_to_end(visitor.transport)

    def stop_waiting_for(self, visitor: Visitor) -> None:
        self._waits.pop(visitor.transport, None)

    def make_room_for(self, visitor: Visitor) -> bool:
        """Closes waiting connections if the process is full, and says whether there is now room."""
        self._shed_down_to(self._most, sparing=visitor.transport)
        return len(self._open) <= self._most

    async def close_overdue(self) -> None:
        """Closes the connections whose clients have taken too long, for ever."""
        while True:
            await asyncio.sleep(until_tick(_SWEEP_SECONDS))
            now = time.monotonic()
            for visitor in [wait.visitor for wait in self._waits.values() if wait.until <= now]:
                self.stop_waiting_for(visitor)
                visitor.time_out()

    def _shed_down_to(self, most: int, sparing: asyncio.Transport | None = None) -> None:
        while len(self._open) > most:
            longest = next((each for each in self._waits if each is not sparing), None)
            if longest is None:
                return
            self.leave(longest)
            longest.abort()


def _affordable(wanted: int) -> int:
    """How many connections fit the limit on open files, which it first raises if it can."""
    if sys.platform == "win32":
        return wanted
    import resource

    files, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = wanted + _MOST_OTHER_FILES
    if files == resource.RLIM_INFINITY or files >= needed:
        return wanted
    raised = needed if ceiling == resource.RLIM_INFINITY else min(needed, ceiling)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, ceiling))
        files = raised
    most = min(wanted, files - min(files // 4, _MOST_OTHER_FILES))
    if most < wanted:
        logger.warning("With a limit of %d open files, this process takes %d clients.", files, most)
    return most
