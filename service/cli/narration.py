"""One entry in words, for a terminal."""

from collections.abc import Iterable
from datetime import datetime

from domain.values.terminal import printable

_INDENT = " " * 6
_ACTORS = {
    "PLAYER": "A player",
    "BOT": "A bot",
    "CLOCK": "The clock",
    "REFEREE": "A referee",
    "SYSTEM": "The server",
}


def narrate(
    version: int,
    by: str,
    effects: Iterable[tuple[str, str | None]],
    *,
    seat_name: str | None = None,
    move: str | None = None,
    at: datetime | None = None,
) -> list[str]:
    """A heading, then a line for each effect, given as its sentence and its rule id.

    `by` is an `Actor`'s name, and `move` a label or a notation. The lines are safe to print.
    """
    who = _ACTORS.get(by, by)
    if seat_name is not None:
        who = seat_name if by == "PLAYER" else f"{who}, for {seat_name}"
    if at is not None:
        who = f"{at:%H:%M:%S}.{at.microsecond // 100_000}  {who}"
    lines = [f"{version:>4}  {who}: {move}" if move else f"{version:>4}  {who}"]
    lines += [f"{_INDENT}{text} [{rule}]" if rule else _INDENT + text for text, rule in effects]
    return [printable(line) for line in lines]
