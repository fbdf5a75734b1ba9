"""An entry being worked out."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from msgspec.structs import replace

from domain.game.chance import Draw, Seed, SeededChance
from domain.game.interface import Turn
from domain.game.vocabulary import Effect, Move
from domain.match import effects as fx
from domain.match.aggregate import Match
from domain.match.entry import Body, Request
from domain.match.outline import MatchStatus, Outline
from domain.match.timing import bounded
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText
from domain.values.reasons import Reason

_STATUS_IN_WORDS = {
    MatchStatus.WAITING: "has not started yet",
    MatchStatus.PLAYING: "has already started",
    MatchStatus.FINISHED: "is finished",
    MatchStatus.ABANDONED: "was abandoned",
}


class Draft:
    """Collects a command's effects. `match` is updated after each one."""

    def __init__(self, match: Match, request: Request, seed: Seed) -> None:
        self.match = match
        self.request = request
        # Replicas' clocks differ a little, and time must not run backward within a match.
        self.at = max(request.at, match.outline.at)
        self.seat = match.outline.seat_of(request.player)
        self.move: Move | None = None
        self._seed = seed
        self._effects: list[Effect] = []
        self._draws: list[Draw] = []

    @property
    def outline(self) -> Outline:
        return self.match.outline

    def emit(self, effect: fx.MatchEffect) -> None:
        self.match = self.match.after_effect(effect)
        self._effects.append(effect)

    def require_status(self, status: MatchStatus, action: str) -> None:
        if self.outline.status is not status:
            when = "before the start" if status is MatchStatus.WAITING else "during play"
            state = _STATUS_IN_WORDS[self.outline.status]
            raise Refusal(Code.WRONG_STATUS, f"This match {state}. You can {action} only {when}.")

    def require_seat(self) -> int:
        if self.seat is None:
            raise Refusal(
                Code.FORBIDDEN,
                "You have no seat in this match. Join one to play.",
                reason=Reason.NOT_SEATED,
            )
        return self.seat

    def require_active_seat(self, action: str) -> int:
        index = self.require_seat()
        self.require_status(MatchStatus.PLAYING, action)
        seat = self.outline.seats[index]
        if seat.gave_up:
            how = "resigned" if seat.resigned else "forfeited"
            raise Refusal(
                Code.FORBIDDEN,
                f"You {how}, and a bot plays your seat. You can watch.",
                reason=Reason.SEAT_GIVEN_UP,
            )
        return index

    def require_unmoved(self, seen_version: int | None) -> None:
        if seen_version not in (None, self.outline.version):
            raise Refusal(Code.STALE_VERSION, "This match has moved on.")

    def require_passed(self, deadline: datetime, name: str) -> None:
        if self.at < deadline:
            raise Refusal(
                Code.FORBIDDEN,
                f"The timeout at {self.at.isoformat()} came before {name}, {deadline.isoformat()}.",
            )

    def existing_seat(self, seat: int) -> int:
        count = len(self.outline.seats)
        if not 0 <= seat < count:
            raise Refusal(
                Code.BAD_INPUT,
                f"There is no seat {seat}. Choose from 0 to {count - 1}.",
                reason=Reason.OUT_OF_RANGE,
                field="seat",
            )
        return seat

    def begin_turn(self, text: PersonalText | None = None) -> Turn[Any, Any]:
        match, outline = self.match, self.outline
        stirred_by = outline.signing.counted_shares if outline.signing else outline.entropy
        chance = SeededChance(self._seed, stirred_by, outline.main_draws, outline.optional_draws)
        self._draws = chance.draws
        first = outline.first_seat
        return Turn(match.game, match.setup, match.state, chance, text=text, named_first_seat=first)

    def end_turn(self, turn: Turn[Any, Any]) -> None:
        self._effects += turn.effects
        self.match = replace(self.match, state=turn.state)

    def wait_for(self, seat: int, since: int | None = None) -> fx.Wait:
        """Starts waiting for a seat, with the whole of its time.

        With `since` it continues a decision, and otherwise starts one. The banks must have been
        counted.
        """
        outline, deadline = self.outline, None
        seconds = outline.opened.clock_seconds
        limits = [] if seconds is None else [seconds * 1000]
        if outline.banks:
            limits.append(outline.banks.millis_left[seat])
        if limits and not outline.seats[seat].played_by_bot:
            deadline = self.at + timedelta(milliseconds=min(limits))
        return fx.Wait(seat, since or outline.version + 1, deadline)

    def count_banks(self, gains: Mapping[int, int] | None = None) -> None:
        """Charges the awaited seats for their time, before the waits change. `gains` are in ms."""
        outline = self.outline
        if outline.bank:
            left = (
                bounded((outline.bank_millis(seat, self.at) or 0) + (gains or {}).get(seat, 0))
                for seat in range(len(outline.seats))
            )
            self.emit(fx.BanksCounted(tuple(left), self.at))

    def reset_clock(self, seat: int) -> None:
        waits = self.outline.waits
        reset = tuple(self.wait_for(seat, w.since) if w.seat == seat else w for w in waits)
        if reset != waits:
            self.emit(fx.SeatsAwaited(reset))

    def body(self) -> Body[Move, Effect]:
        request = self.request
        return Body(
            at=self.at,
            by=request.command.actor,
            player=request.player,
            seat=self.seat,
            command_digest=request.command_digest,
            command=request.command,
            move=self.move,
            draws=tuple(self._draws),
            effects=tuple(self._effects),
            player_signature=None,
        )
