from collections.abc import Awaitable, Callable, Generator
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Later(Generic[T]):
    """A field's value that is not at hand. Nothing is fetched unless it is awaited."""

    __slots__ = ("_arguments", "_fetch")

    def __init__(self, fetch: Callable[..., Awaitable[T]], *arguments: object) -> None:
        self._fetch = fetch
        self._arguments = arguments

    def __await__(self) -> Generator[Any, None, T]:
        return self._fetch(*self._arguments).__await__()
