"""Bounded in-process caches."""

import math
import time
from collections.abc import Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache, TTLCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

WHILE_IN_PLAY = 120.0
"""How many seconds a cache keeps an idle player or match, so that memory follows the load."""


class Recent(Generic[K, V]):
    """Keeps the `size` values that were used last, each for `seconds` after its last `put`."""

    def __init__(self, size: int, seconds: float = math.inf) -> None:
        self._cache: LRUCache[K, V] | TTLCache[K, V] = (
            LRUCache(size) if seconds == math.inf else TTLCache(size, seconds, time.monotonic)
        )

    def get(self, key: K) -> V | None:
        try:
            return self._cache[key]
        except KeyError:
            return None

    def put(self, key: K, value: V) -> V:
        self._cache[key] = value
        return value

    def forget(self, key: K) -> None:
        self._cache.pop(key, None)

    def clear(self) -> None:
        self._cache.clear()
