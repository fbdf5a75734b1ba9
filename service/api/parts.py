"""How an operation's handler reaches the use cases that its signature names."""

from typing import Protocol, TypeVar

T = TypeVar("T")


class Parts(Protocol):
    """The running service's objects, one of each type."""

    def __getitem__(self, kind: type[T]) -> T: ...
