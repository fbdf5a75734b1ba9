"""The terms on which a match is timed, and the arithmetic of its banks."""

from msgspec import UNSET, UnsetType

from domain.match.commands import Bank, OnTimeout
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

SHORTEST_CLOCK = 1
LONGEST_CLOCK = 14 * 24 * 60 * 60
SHORTEST_SLOW_CLOCK = 60 * 60


def require_sound_timing(
    clock: int | None, bank: Bank | UnsetType, on_timeout: OnTimeout | UnsetType
) -> None:
    _require_within("clockSeconds", clock, SHORTEST_CLOCK, ", or none")
    if bank is not UNSET:
        _require_within("bank.seconds", bank.seconds, SHORTEST_CLOCK)
        _require_within("bank.incrementSeconds", bank.increment_seconds, 0)
        if on_timeout is OnTimeout.BOT_MOVES:
            raise _unwanted("A player whose bank runs out forfeits. Leave `onTimeout` out.")
    elif clock is None and on_timeout is OnTimeout.FORFEIT:
        raise _unwanted("No time can run out without `clockSeconds` or a `bank`. Give one.")


def forfeits_on_time(bank: Bank | UnsetType, on_timeout: OnTimeout | UnsetType) -> bool:
    return bank is not UNSET or on_timeout is OnTimeout.FORFEIT


def first_decision_seconds(clock: int | None, bank: Bank | None) -> int | None:
    """The time that a player has for her first decision. None if the match is not timed."""
    return min(filter(None, (clock, bank.seconds if bank else None)), default=None)


def is_fast(clock: int | None, bank: Bank | None) -> bool:
    """Whether the players have to stay at the table."""
    seconds = first_decision_seconds(clock, bank)
    return seconds is not None and seconds < SHORTEST_SLOW_CLOCK


def bounded(millis: int) -> int:
    """A bank holds at most 14 days either way, so that it fits the API's integers."""
    return max(-LONGEST_CLOCK * 1000, min(millis, LONGEST_CLOCK * 1000))


def _require_within(field: str, seconds: int | None, least: int, alternative: str = "") -> None:
    if seconds is not None and not least <= seconds <= LONGEST_CLOCK:
        problem = f"Give `{field}` from {least} to {LONGEST_CLOCK} (14 days){alternative}."
        raise Refusal(Code.BAD_INPUT, problem, reason=Reason.OUT_OF_RANGE, field=field)


def _unwanted(problem: str) -> Refusal:
    return Refusal(Code.BAD_INPUT, problem, reason=Reason.VALUE_UNWANTED, field="onTimeout")
