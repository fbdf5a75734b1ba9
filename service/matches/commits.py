"""What this process has just committed, for its workers."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from domain.match.aggregate import Step
from domain.match.chain import Link
from domain.match.outline import Outline
from domain.match.signed.sights import unsighted

Listener = Callable[[Step], None]

_REMEMBERED = 1000


class Commits:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []
        self._recent: OrderedDict[bytes, tuple[Link, Outline]] = OrderedDict()

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def announce(self, step: Step) -> None:
        for listener in self._listeners:
            listener(step)

    def remember(self, stored: bytes, step: Step) -> None:
        self._recent[stored] = step.entry.link, unsighted(step.match.outline)
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)

    def recall(self, stored: bytes) -> tuple[Link, Outline] | None:
        """The entry with these very bytes and the outline after it, so it needs no decoding."""
        return self._recent.get(stored)
