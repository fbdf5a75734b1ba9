"""What a request asks of the server. A point is about the work of resolving one plain field."""

import operator
from typing import NamedTuple


class Cost(NamedTuple):
    points: int = 0
    guests: int = 0
    invite_tries: int = 0
    audits: int = 0
    """Audits and records, since each reads a whole match from the log."""
    secret_tries: int = 0
    phrases: int = 0

    @property
    def is_scarce(self) -> bool:
        """Whether it counts against a budget other than the general one for requests."""
        return any(self[1:])

    def plus(self, other: "Cost") -> "Cost":
        return self if other is FREE else Cost._make(map(operator.add, self, other))

    def times(self, factor: int) -> "Cost":
        return Cost(*(part * factor for part in self))

    def at_least(self, other: "Cost") -> "Cost":
        return Cost(*map(max, self, other))


FREE = Cost()
COMMAND = Cost(points=500)
EARLIER_VERSION = Cost(points=1000)
NEW_GUEST = Cost(points=500, guests=1)
INVITE_TRY = Cost(points=100, invite_tries=1)
SECRET_TRY = Cost(points=500, secret_tries=1)
PHRASE = Cost(points=100, phrases=1)
AUDIT = Cost(points=5000, audits=1)
LOOK_UP = Cost(points=200)
SEARCH = Cost(points=2000)
FETCHED_FIELD = Cost(points=50)
"""Charged afterwards, for each field that waited on a store, such as a name."""
FOLDED_ENTRY = Cost(points=25)
"""Charged afterwards, for each entry that had to be replayed for a request."""
