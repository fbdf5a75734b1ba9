"""How quickly the server acts on a table by itself."""

from dataclasses import dataclass

from service.settings.fields import count, seconds, setting

_DAY = 24 * 60 * 60


def _outage(text: str) -> float:
    if seconds(text) < 1:
        raise ValueError("must be 1 second or more, since a heartbeat comes twice a second")
    return seconds(text)


@dataclass(frozen=True)
class Pace:
    bot_delay: float = setting(1.0, seconds, "Seconds that a bot waits, so that people can follow.")
    clock_grace_seconds: float = setting(
        2.0, seconds, "How long after a deadline a move that is on its way still counts."
    )
    unfilled_seconds: int = setting(
        _DAY, count, "How long a match waits for its start, from its last entry, until abandoned."
    )
    lobby_seconds: int = setting(
        30 * 60, count, "How long a match stays in the lobby once its host has gone."
    )
    idle_seconds: int = setting(
        30 * _DAY, count, "How long a match without a clock waits until its mover forfeits."
    )
    shortest_outage_seconds: float = setting(
        1.5, _outage, "A gap in service that is longer than this is given back to the clocks."
    )
