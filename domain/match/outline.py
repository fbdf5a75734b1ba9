"""A match apart from its game: who sits where, who is awaited, and how it ended."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from msgspec.structs import replace

from domain.game.chance import Counter
from domain.match import effects as fx
from domain.match.chain import GENESIS
from domain.match.entry import Entry
from domain.values import Value

MOST_SEATS = 64


class MatchStatus(StrEnum):
    """Where a match is in its life."""

    WAITING = "WAITING"
    PLAYING = "PLAYING"
    FINISHED = "FINISHED"
    ABANDONED = "ABANDONED"


class Seat(Value, frozen=True, omit_defaults=True):
    player: str | None = None
    character: str | None = None
    is_bot: bool = False
    reserved_for: str | None = None
    added_entropy: bool = False
    missed_deadlines: int = 0
    away: bool = False
    resigned: bool = False

    @property
    def is_person(self) -> bool:
        return self.player is not None and not self.is_bot

    @property
    def played_by_bot(self) -> bool:
        return self.is_bot or self.away or self.resigned


class Outline(Value, frozen=True):
    """The part of a match that the shared effects determine. Only the draw counts are secret."""

    id: str
    opened: fx.MatchOpened
    created_at: datetime
    at: datetime
    seats: tuple[Seat, ...]
    version: int = 0
    hash: str = GENESIS
    status: MatchStatus = MatchStatus.WAITING
    started_version: int | None = None
    host: int = 0
    first_seat: int | None = None
    removed: tuple[str, ...] = ()
    entropy: tuple[str, ...] = ()
    main_draws: int = 0
    optional_draws: int = 0
    waits: tuple[fx.Wait, ...] = ()
    standings: tuple[fx.Standing, ...] = ()

    @classmethod
    def blank(cls, match_id: str, opened: fx.MatchOpened, at: datetime) -> "Outline":
        """The outline at version 0, just before its first entry."""
        return cls(match_id, opened, at, at, (Seat(),) * opened.seat_count)

    @classmethod
    def before(cls, first: Entry) -> "Outline":
        opened = first.body.effects[0]
        if not isinstance(opened, fx.MatchOpened):
            raise ValueError("the first entry does not open a match")
        if not 0 < opened.seat_count <= MOST_SEATS:
            raise ValueError(f"no match has {opened.seat_count} seats")
        return cls.blank(first.link.match_id, opened, first.body.at)

    @property
    def is_over(self) -> bool:
        return self.status in (MatchStatus.FINISHED, MatchStatus.ABANDONED)

    def seat_of(self, player: str | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player == player and seat.is_person:
                return index
        return None

    def wait_of(self, seat: int | None) -> fx.Wait | None:
        for wait in self.waits:
            if wait.seat == seat:
                return wait
        return None

    def after(self, entry: Entry) -> "Outline":
        outline = self
        for effect in entry.body.effects:
            if isinstance(effect, fx.MatchEffect):
                outline = outline.after_effect(effect)
        return outline.linked_to(entry)

    def linked_to(self, entry: Entry) -> "Outline":
        """Takes the version, hash, time and draws of an entry whose effects are applied."""
        main, optional = self.main_draws, self.optional_draws
        for draw in entry.body.draws:
            if draw.counter is Counter.MAIN:
                main += 1
            else:
                optional += 1
        return replace(
            self,
            version=entry.link.version,
            hash=entry.link.hash,
            at=entry.body.at,
            main_draws=main,
            optional_draws=optional,
        )

    def after_effect(self, effect: fx.MatchEffect) -> "Outline":
        match effect:
            case fx.SeatsAwaited():
                return replace(self, waits=effect.waits)
            case fx.SeatReserved(seat, player, character):
                return self._with_seat(seat, reserved_for=player, character=character)
            case fx.SeatTaken(seat, player, character, is_bot):
                return self._seated(seat, Seat(player, character, is_bot))
            case fx.SeatFreed(seat, by_host):
                leaver = self.seats[seat].player or self.seats[seat].reserved_for
                removed = (*self.removed, leaver) if by_host and leaver else self.removed
                return replace(self._seated(seat, Seat()), removed=removed)
            case fx.HostNamed(seat):
                return replace(self, host=seat)
            case fx.FirstSeatNamed(seat):
                return replace(self, first_seat=seat)
            case fx.EntropyAdded(seat, digest):
                stirred = replace(self, entropy=(*self.entropy, digest))
                return stirred._with_seat(seat, added_entropy=True)
            case fx.MatchStarted():
                return replace(self, status=MatchStatus.PLAYING, started_version=self.version + 1)
            case fx.ClockRanOut(seat):
                return self._with_seat(seat, missed_deadlines=self.seats[seat].missed_deadlines + 1)
            case fx.PlayerWentAway(seat):
                return self._with_seat(seat, away=True)
            case fx.PlayerReturned(seat):
                return self._with_seat(seat, away=False, missed_deadlines=0)
            case fx.PlayerResigned(seat):
                return self._with_seat(seat, away=False, resigned=True)
            case fx.MatchFinished(standings):
                return replace(self, status=MatchStatus.FINISHED, waits=(), standings=standings)
            case fx.MatchAbandoned():
                return replace(self, status=MatchStatus.ABANDONED, waits=())
        return self

    def _with_seat(self, index: int, **changes: Any) -> "Outline":
        return self._seated(index, replace(self.seats[index], **changes))

    def _seated(self, index: int, seat: Seat) -> "Outline":
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))
