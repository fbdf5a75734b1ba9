"""Tells listeners in this process of each entry that it commits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from domain.match.aggregate import Step

Listener = Callable[[Step], None]


class Commits:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []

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
