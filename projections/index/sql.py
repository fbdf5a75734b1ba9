"""Statements that Postgres and SQLite both take."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, Protocol, TypeVar

T = TypeVar("T")

_ROWS_PER_STATEMENT = 200

Row = tuple[Any, ...]


class Execute(Protocol):
    def __call__(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        """Runs one statement, with `?` for each parameter."""


def upsert(execute: Execute, table: str, key: str, others: str, rows: Iterable[Row]) -> None:
    """Inserts rows, or replaces those with the same key, which must not repeat among `rows`.

    `key` and `others` list a row's columns, in order and with commas between.
    """
    changed = [name.strip() for name in others.split(",") if name]
    assignments = ", ".join(f"{name} = excluded.{name}" for name in changed)
    action = f"UPDATE SET {assignments}" if changed else "NOTHING"
    for some in _in_parts([*rows]):
        values = ", ".join([f"({marks(some[0])})"] * len(some))
        execute(
            f"INSERT INTO main.{table} ({', '.join([key, *changed])}) VALUES {values} "
            f"ON CONFLICT ({key}) DO {action}",
            [value for row in some for value in row],
        )


def among(execute: Execute, sql: str, values: Iterable[object], *before: object) -> list[Row]:
    """Runs a statement that ends in `IN`, for any number of values."""
    return [
        row
        for some in _in_parts([*values])
        for row in execute(f"{sql} ({marks(some)})", [*before, *some])
    ]


def marks(values: Sized) -> str:
    """A `?` for each value."""
    return ", ".join("?" * len(values))


def _in_parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), _ROWS_PER_STATEMENT):
        yield items[start : start + _ROWS_PER_STATEMENT]
