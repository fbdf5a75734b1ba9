"""Bounded in-process caches."""

import math
import time
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

WHILE_IN_PLAY = 120.0
"""How many seconds a cache keeps an idle player or match, so that memory follows the load."""


class Recent(Generic[K, V]):
    """Keeps the `size` values that were used last, each for `seconds` after its last `put`.

    It is not thread-safe. It is our own because each move asks such caches about ten times.
    """

    def __init__(self, size: int, seconds: float = math.inf) -> None:
        self._size = size
        self._seconds = seconds
        self._held: OrderedDict[K, tuple[V, float]] = OrderedDict()

    def get(self, key: K) -> V | None:
        held = self._held.get(key)
        if held is None or held[1] <= time.monotonic():
            return None
        self._held.move_to_end(key)
        return held[0]

    def put(self, key: K, value: V) -> V:
        held, now = self._held, time.monotonic()
        held[key] = value, now + self._seconds
        held.move_to_end(key)
        while held and (len(held) > self._size or next(iter(held.values()))[1] <= now):
            held.popitem(last=False)
        return value

    def forget(self, key: K) -> None:
        self._held.pop(key, None)

    def clear(self) -> None:
        self._held.clear()
