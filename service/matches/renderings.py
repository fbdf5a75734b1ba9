"""What the subscribers of one update share."""

import time
from typing import Any

_KEPT_SECONDS = 1.0


class Renderings:
    """The transports' renderings of one update. They hold names and words, which may be erased, so
    a subscriber who lags gets new ones.
    """

    __slots__ = ("_expires", "_known", "earlier")

    def __init__(self, before: "Renderings | None" = None) -> None:
        self._expires = 0.0
        self._known: dict[Any, Any] = {}
        self.earlier: dict[Any, Any] = before._known if before else {}
        """Those of the update before. They serve only for an object that this update has too."""

    def recent(self) -> dict[Any, Any]:
        if (now := time.monotonic()) > self._expires:
            self._expires, self._known = now + _KEPT_SECONDS, {}
        return self._known
