"""The entries that this process wrote last, which its readers of the log need not decode."""

from cachetools import FIFOCache

from domain.match.aggregate import Step
from domain.match.chain import Link
from domain.match.outline import Outline
from domain.match.signed.sights import unsighted

_REMEMBERED = 1000


class Written:
    def __init__(self) -> None:
        self._recent: FIFOCache[bytes, tuple[Link, Outline]] = FIFOCache(_REMEMBERED)

    def remember(self, stored: bytes, step: Step) -> None:
        self._recent[stored] = step.entry.link, unsighted(step.match.outline)

    def recall(self, stored: bytes) -> tuple[Link, Outline] | None:
        """The entry with these very bytes, and the outline after it."""
        return self._recent.get(stored)
