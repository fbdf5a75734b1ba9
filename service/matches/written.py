"""The entries that this process wrote or read last, which its log readers need not decode."""

from eventsourcing.persistence import Notification

from domain.match.chain import Link
from domain.match.outline import Outline

_REMEMBERED = 1000


class Written:
    def __init__(self) -> None:
        self._by_position: dict[int, tuple[bytes, Link, Outline]] = {}
        """A ring: each entry takes the place of one that is far behind it in the log."""

    def remember(self, stored: Notification, link: Link, after: Outline) -> None:
        self._by_position[stored.id % _REMEMBERED] = stored.state, link, after

    def recall(self, stored: Notification) -> tuple[Link, Outline] | None:
        """The entry with these very bytes, and the outline after it."""
        found = self._by_position.get(stored.id % _REMEMBERED)
        return found[1:] if found and found[0] == stored.state else None
