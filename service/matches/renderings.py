"""What the subscribers of one update share."""

import time
from typing import Any

_KEPT_SECONDS = 1.0


class Renderings:
    """The transports' renderings of one update. They hold names and words, which may be erased, so
    a subscriber who lags gets new ones.
    """

    __slots__ = ("_expires", "_known")

    def __init__(self) -> None:
        self._expires = 0.0
        self._known: dict[Any, Any] = {}

    def recent(self) -> dict[Any, Any]:
        if (now := time.monotonic()) > self._expires:
            self._expires, self._known = now + _KEPT_SECONDS, {}
        return self._known
