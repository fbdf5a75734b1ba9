"""Keeps a crowd's HTTP requests from holding up commands, by leaving them unparsed for a while."""

import asyncio
from collections import deque
from collections.abc import Callable

_AT_ONCE = 16
_LONGEST_REQUEST = 16_384
_PROBES = (b"GET /healthz", b"GET /readyz", b"GET /metrics")


def seems_to_read(data: bytes) -> bool:
    """Guesses from a request's first bytes. A wrong guess changes only the order of answers."""
    if len(data) > _LONGEST_REQUEST:
        return False
    if data.startswith(b"POST /graphql"):
        return b"mutation" not in data
    return data.startswith(b"GET ") and not data.startswith(_PROBES)


class ReadersQueue:
    """A few readers begin in each round of the event loop, in the order in which they came."""

    def __init__(self) -> None:
        self._begun = 0
        self._waiting: deque[Callable[[], None]] = deque()

    def takes_one(self) -> bool:
        """Counts a reader that begins now, unless this round has had its share."""
        if self._begun == _AT_ONCE:
            return False
        if not self._begun:
            asyncio.get_running_loop().call_soon(self._next_round)
        self._begun += 1
        return True

    def add(self, begin: Callable[[], None]) -> None:
        self._waiting.append(begin)

    def _next_round(self) -> None:
        self._begun = 0
        while self._waiting and self.takes_one():
            self._waiting.popleft()()
