"""How a check fails."""

from collections.abc import Iterator
from contextlib import contextmanager


class Nonconformity(AssertionError):
    """A game broke its contract. The message says where, and how."""


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Nonconformity(problem)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts `place` before the message of any failure inside, a crash in the game's code too."""
    try:
        yield
    except Nonconformity as failure:
        failure.args = (f"{place}: {failure}",)
        raise
    except Exception as error:
        raise Nonconformity(f"{place}: the game raised {error!r}") from error
