"""A match apart from its game: who sits where, who is awaited, and how it ended."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from fairtable_proofs.seating import SigningSeat
from fairtable_proofs.values import ZEROS
from msgspec import UNSET
from msgspec.structs import replace

from domain.game.chance import Counter
from domain.game.options import OptionsText
from domain.game.vocabulary import Teams, team_of
from domain.match import effects as fx
from domain.match import timing
from domain.match.commands import Bank, BotLevel, ForfeitReason, OnTimeout
from domain.match.entry import Entry
from domain.match.signed.effects import SIGNING_EFFECTS, MatchSigned
from domain.match.signed.state import OpeningStep, Signing
from domain.values import Value
from domain.values.errors import Code, Refusal

MOST_SEATS = 64
SHORTEST_OPENING_SECONDS = 30

_ONLY_SIGNING = frozenset(SIGNING_EFFECTS)
_CHANGES_SIGNING = _ONLY_SIGNING | {fx.SeatFreed, fx.SeatsRemoved}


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
    forfeited: ForfeitReason | None = None
    team: int | None = None
    invited: bool = False
    """Whether an invitation, and not a rematch, is why the seat is reserved."""
    missed_opening: bool = False
    bot_level: BotLevel = BotLevel.STRONG
    """A bot that stands in for a person is always STRONG."""

    @property
    def is_person(self) -> bool:
        return self.player is not None and not self.is_bot

    @property
    def gave_up(self) -> bool:
        return self.resigned or self.forfeited is not None

    @property
    def played_by_bot(self) -> bool:
        return self.is_bot or self.away or self.gave_up


Side = tuple[int, ...]
"""The seats of a team, or one seat without a team."""


class Outline(Value, frozen=True, omit_defaults=True):
    """The part of a match that the shared effects determine. Only the draw counts are secret."""

    id: str
    opened: fx.MatchOpened
    created_at: datetime
    at: datetime
    seats: tuple[Seat, ...]
    version: int = 0
    hash: str = ZEROS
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
    rating_waived: bool = False
    is_arranged: bool = False
    group: str | None = None
    reference: str | None = None
    options: OptionsText = UNSET
    signing: Signing | None = None
    opening_since: datetime | None = None
    """When the present opening step of a full, timed and signed match fell due."""
    on_timeout: OnTimeout = OnTimeout.BOT_MOVES
    bank: Bank | None = None
    banks: fx.BanksCounted | None = None
    optional_movers: tuple[int, ...] = ()
    """The seat of each optional move since the waits were last set."""
    invitee_sat: bool = False
    code_changes: int = 0
    """How often the invite code has been replaced."""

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

    @property
    def is_for_rating(self) -> bool:
        """Whether the match was set up so that its result can change ratings."""
        has_bot = any(seat.is_bot for seat in self.seats)
        return not self.rating_waived and not has_bot and len(self.sides) > 1

    @property
    def has_invitee(self) -> bool:
        """Whether a player is invited by id, or came that way to this match or the one it repeats.

        Anyone can invite anyone, so its players may be strangers to each other.
        """
        # A rematch from before format 3 doesn't say, so its players may have.
        came = self.opened.rematch_of is not None and self.opened.after_invitation is not False
        return came or self.invitee_sat or any(seat.invited for seat in self.seats)

    @property
    def decision_seconds(self) -> int | None:
        """The time for a first decision, by the clock or the bank. None if neither is set."""
        return timing.first_decision_seconds(self.opened.clock_seconds, self.bank)

    @property
    def is_fast(self) -> bool:
        return timing.is_fast(self.opened.clock_seconds, self.bank)

    @property
    def opening_deadline(self) -> datetime | None:
        if self.opening_since is None:
            return None
        seconds = max(self.decision_seconds or 0, SHORTEST_OPENING_SECONDS)
        return self.opening_since + timedelta(seconds=seconds)

    @property
    def next_deadline(self) -> datetime | None:
        deadlines = (wait.deadline for wait in self.waits if wait.deadline)
        return min(deadlines, default=self.opening_deadline)

    @property
    def owing_a_step(self) -> tuple[int, ...]:
        """The seats whose opening step the start waits for."""
        return tuple(seat for seat in range(len(self.seats)) if self.opening_step(seat))

    @property
    def was_called_off(self) -> bool:
        return any(seat.missed_opening for seat in self.seats)

    def bank_millis(self, seat: int, at: datetime) -> int | None:
        """What is left of a seat's bank at a time, if no entry comes before then."""
        if self.banks is None:
            return self.bank.seconds * 1000 if self.bank else None
        wait, left = self.wait_of(seat), self.banks.millis_left[seat]
        if wait and wait.deadline:
            left -= (at - self.banks.counted_at) // timedelta(milliseconds=1)
        return timing.bounded(left)

    @property
    def teams(self) -> Teams:
        numbers = sorted({seat.team for seat in self.seats if seat.team is not None})
        return tuple(tuple(i for i, s in enumerate(self.seats) if s.team == n) for n in numbers)

    @property
    def sides(self) -> list[Side]:
        sides: dict[tuple[str, int], Side] = {}
        for index, seat in enumerate(self.seats):
            key = ("seat", index) if seat.team is None else ("team", seat.team)
            sides[key] = (*sides.get(key, ()), index)
        return list(sides.values())

    @property
    def sides_left(self) -> list[Side]:
        """The sides that are still in. A team is out once one of its partners gives up."""
        return [side for side in self.sides if not any(self.seats[i].gave_up for i in side)]

    @property
    def people(self) -> list[str]:
        """The ids of the people who have a seat, in order."""
        return [seat.player for seat in self.seats if seat.player and not seat.is_bot]

    @property
    def people_expected(self) -> list[str]:
        """As `people`, with those for whom a seat is kept."""
        held = (seat.player or seat.reserved_for for seat in self.seats if not seat.is_bot)
        return [player for player in held if player]

    @property
    def people_left(self) -> list[int]:
        """The seats of the people who have neither resigned nor forfeited."""
        return [i for i, seat in enumerate(self.seats) if seat.is_person and not seat.gave_up]

    def require_no_seat(self, referee: str) -> None:
        if self.seat_of(referee) is not None:
            raise Refusal(Code.FORBIDDEN, "You have a seat in this match. Ask another referee.")

    def seat_kept_for(self, player: str | None) -> int | None:
        kept = (i for i, seat in enumerate(self.seats) if player and seat.reserved_for == player)
        return next(kept, None)

    def seat_of(self, player: str | None) -> int | None:
        for index, seat in enumerate(self.seats):
            if seat.player == player and seat.is_person:
                return index
        return None

    def signer(self, seat: int) -> SigningSeat | None:
        return self.signing.seats[seat] if self.signing else None

    def opening_step(self, seat: int) -> OpeningStep | None:
        return self.signing.opening_step(seat) if self.signing and not self.is_over else None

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
            opening_since=self._opening_since(entry),
        )

    def _opening_since(self, entry: Entry) -> datetime | None:
        """The time starts again at the freeze, or a late commitment would leave the others none."""
        if self.status is not MatchStatus.WAITING or not self.signing or not self.decision_seconds:
            return None
        if any(seat.player is None for seat in self.seats):
            return None
        if self.opening_since is None or self.signing.frozen_version == entry.version:
            return entry.body.at
        return self.opening_since

    def after_effect(self, effect: fx.MatchEffect) -> "Outline":
        kind = type(effect)
        if self.signing and kind in _CHANGES_SIGNING:
            signing = self.signing.after_effect(effect, self.version + 1)
            rest = self if kind in _ONLY_SIGNING else self._after_common(effect)
            return replace(rest, signing=signing)
        if kind is MatchSigned:
            return replace(self, signing=Signing((None,) * len(self.seats)))
        return self._after_common(effect)

    def _after_common(self, effect: fx.MatchEffect) -> "Outline":
        match effect:
            case fx.SeatsAwaited():
                return replace(self, waits=effect.waits, optional_movers=())
            case fx.BanksCounted():
                return replace(self, banks=effect)
            case fx.OptionalMoveMade(seat):
                return replace(self, optional_movers=(*self.optional_movers, seat))
            case fx.TimeoutsForfeit(bank):
                return replace(self, on_timeout=OnTimeout.FORFEIT, bank=bank)
            case fx.SeatsRemoved(staying):
                return self._with_only(staying)
            case fx.OpeningMissed(absent):
                marked = (replace(s, missed_opening=i in absent) for i, s in enumerate(self.seats))
                return replace(self, seats=tuple(marked))
            case fx.SeatReserved(seat, player, character):
                return self._with_seat(seat, reserved_for=player, character=character)
            case fx.SeatTaken(seat, player, character, is_bot):
                level = effect.bot_level or BotLevel.STRONG
                seated = self._seated(seat, Seat(player, character, is_bot, bot_level=level))
                return replace(seated, invitee_sat=self.invitee_sat or self.seats[seat].invited)
            case fx.SeatFreed(seat, by_host):
                leaver = self.seats[seat].player or self.seats[seat].reserved_for
                bars = by_host and not effect.withdraws
                removed = (*self.removed, leaver) if bars and leaver else self.removed
                changes = self.code_changes + bool(effect.changes_code)
                return replace(self._seated(seat, Seat()), removed=removed, code_changes=changes)
            case fx.SeatDeclined(seat):
                return self._with_seat(seat, reserved_for=None, character=None, invited=False)
            case fx.SeatOffered(seat, player):
                return self._with_seat(seat, reserved_for=player, invited=True)
            case fx.MatchArranged(group, reference):
                return replace(self, is_arranged=True, group=group, reference=reference)
            case fx.RatingWaived():
                return replace(self, rating_waived=True)
            case fx.OptionsChosen(options):
                return replace(self, options=options)
            case fx.TeamsNamed(teams):
                seats = (replace(s, team=team_of(teams, i)) for i, s in enumerate(self.seats))
                return replace(self, seats=tuple(seats))
            case fx.FirstSeatCleared():
                return replace(self, first_seat=None)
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
            case fx.PlayerForfeited(seat, reason):
                return self._with_seat(seat, away=False, forfeited=reason)
            case fx.MatchFinished(standings):
                return replace(self, status=MatchStatus.FINISHED, waits=(), standings=standings)
            case fx.MatchAbandoned():
                return replace(self, status=MatchStatus.ABANDONED, waits=())
        return self

    def _with_only(self, staying: tuple[int, ...]) -> "Outline":
        numbers: dict[int | None, int] = {old: new for new, old in enumerate(staying)}
        return replace(
            self,
            seats=tuple(self.seats[old] for old in staying),
            host=numbers.get(self.host, 0),
            first_seat=numbers.get(self.first_seat),
        )

    def _with_seat(self, index: int, **changes: Any) -> "Outline":
        return self._seated(index, replace(self.seats[index], **changes))

    def _seated(self, index: int, seat: Seat) -> "Outline":
        seat = replace(seat, team=self.seats[index].team)  # The team stays, whoever sits there.
        return replace(self, seats=(*self.seats[:index], seat, *self.seats[index + 1 :]))
