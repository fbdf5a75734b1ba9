"""Who may know a thing, and who is looking."""

from domain.values import Value


class Viewer(Value, frozen=True):
    """Whose eyes a match is seen through: a seat's, a spectator's, or those that see all."""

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
    """These seats and no spectator. With no seats, nobody until the match is over."""
    return Audience(frozenset(seats))
