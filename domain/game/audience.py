"""Viewers, and the audiences that say which viewers may know a move or an effect."""

from domain.values import Value


class Viewer(Value, frozen=True):
    """Who is looking at a match: one seat, a spectator, or someone who may see every secret."""

    seat: int | None = None
    sees_all: bool = False

    def sees_secrets_of(self, seat: int) -> bool:
        return self.sees_all or self.seat == seat


SPECTATOR = Viewer()
WHOLE_TRUTH = Viewer(sees_all=True)


class Audience(Value, frozen=True):
    """An allowlist of seats. `None` admits everyone, spectators too."""

    seats: frozenset[int] | None

    def admits(self, viewer: Viewer) -> bool:
        return self.seats is None or viewer.sees_all or viewer.seat in self.seats


EVERYONE = Audience(None)


def only(*seats: int) -> Audience:
    """An audience of these seats and no spectator. With no seats, nobody knows until the end."""
    return Audience(frozenset(seats))
