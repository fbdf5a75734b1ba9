"""The effects that any match can have. All are public."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from msgspec import UNSET, UnsetType

from domain.game.audience import EVERYONE, Audience
from domain.game.vocabulary import Effect, Setup, Teams
from domain.match.commands import AbandonReason, Bank, BotLevel, ForfeitReason, Visibility
from domain.values import Value, doc

SeatIndex = Annotated[int, doc("The seat concerned, counted from 0.")]
PlayerId = Annotated[str, doc("The id of the player.")]
CharacterKey = Annotated[str | None, doc("The `key` of the seat's character, if it has one.")]


class Standing(Value, frozen=True):
    """How one seat finished."""

    seat: SeatIndex
    place: Annotated[int, doc("1 for the winner, if there is one. Seats may share a place.")]
    score: Annotated[int, doc("The seat's final score.")]


class Wait(Value, frozen=True):
    """A decision that one seat has to make."""

    seat: SeatIndex
    since: Annotated[int, doc("The version from which the seat has faced this decision.")]
    deadline: Annotated[datetime | None, doc("When its time runs out; null without a clock.")]


def _listed(setup: Setup[Any], seats: list[int]) -> str:
    names = [setup.name(seat) for seat in seats]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class MatchEffect(Effect, frozen=True, tag=True):
    def audience(self) -> Audience:
        return EVERYONE


class TechnicalEffect(MatchEffect, frozen=True):
    is_technical: ClassVar[bool] = True


class MatchOpened(MatchEffect, frozen=True):
    """The match was created, and the server committed itself to a seed."""

    game_id: Annotated[str, doc("The id of the game.")]
    rules_version: Annotated[int, doc("The version of the game's rules that decides its moves.")]
    edition_hash: Annotated[str, doc("The SHA-256 of the edition's canonical JSON.")]
    seat_count: Annotated[int, doc("The number of seats.")]
    visibility: Annotated[Visibility, doc("Who may find, join and watch it.")]
    await_entropy: Annotated[bool, doc("Whether the start waits for everyone's entropy.")]
    clock_seconds: Annotated[int | None, doc("The time for each decision, if there is a clock.")]
    seed_commitment: Annotated[str, doc("The SHA-256 of the secret seed.")]
    rematch_of: Annotated[str | None, doc("The id of the match that this one repeats.")]
    after_invitation: bool | UnsetType = UNSET
    """Whether a player came to the match that this one repeats by an invitation."""

    def describe(self, setup: Setup[Any]) -> str:
        return f"A match for {self.seat_count} is open."


class RatingWaived(MatchEffect, frozen=True):
    """The match was created as one that changes no rating."""

    def describe(self, setup: Setup[Any]) -> str:
        return "This match is not rated."


class TimeoutsForfeit(MatchEffect, frozen=True):
    """In this match, a player whose time runs out loses her seat."""

    time_bank: Annotated[Bank | None, doc("Each seat's time for the whole match, if it has any.")]

    def describe(self, setup: Setup[Any]) -> str:
        rule = "Whoever runs out of time forfeits."
        if (bank := self.time_bank) is None:
            return rule
        return (
            f"Each seat has {bank.seconds} s, and gains {bank.increment_seconds} s a turn. {rule}"
        )


class BanksCounted(TechnicalEffect, frozen=True):
    """What is left in each seat's bank."""

    millis_left: Annotated[
        tuple[int, ...], doc("For each seat. It is below zero after a move in the grace.")
    ]
    counted_at: Annotated[datetime, doc("The time of this entry.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"The banks hold {', '.join(f'{left // 1000} s' for left in self.millis_left)}."


class SeatsRemoved(MatchEffect, frozen=True):
    """The host starts without the seats that nobody took. The others are numbered anew, from 0."""

    seats_staying: Annotated[tuple[int, ...], doc("The old number of each seat that stays.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"The host starts with the {len(self.seats_staying)} who are here."


class OpeningMissed(MatchEffect, frozen=True):
    """These signers did not take their opening steps in time."""

    absent_seats: Annotated[tuple[int, ...], doc("Their seats.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"{_listed(setup, list(self.absent_seats))} did not come."


class OptionalMoveMade(TechnicalEffect, frozen=True):
    """A seat that was not awaited made this entry's move, which changes no wait."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} acts out of turn."


class OptionsChosen(MatchEffect, frozen=True):
    """The match is played with options other than the game's defaults."""

    chosen_options_json: Annotated[str, doc("Those that differ, as the text of a JSON object.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"The options are {self.chosen_options_json}."


class TeamsNamed(MatchEffect, frozen=True):
    """The game is played in teams, whose members share a place."""

    seats_of_each_team: Annotated[Teams, doc("A seat that is in no team plays alone.")]

    def describe(self, setup: Setup[Any]) -> str:
        teams = (" and ".join(map(str, team)) for team in self.seats_of_each_team)
        named = "; ".join(teams)
        return f"The teams are seats {named}." if named else "There are no teams."


class MatchArranged(MatchEffect, frozen=True):
    """A service or the server chose the players, so the match has no host."""

    group: Annotated[str | None, doc("The club, season or tournament that it belongs to.")]
    reference: Annotated[str | None, doc("The service's own id for it.")]

    def describe(self, setup: Setup[Any]) -> str:
        return "The players were chosen for this match."


class SeatOffered(MatchEffect, frozen=True):
    """The host invited a player, and a seat is kept until she joins or declines."""

    seat: SeatIndex
    player_id: PlayerId

    def describe(self, setup: Setup[Any]) -> str:
        return f"Seat {self.seat} is kept for an invited player."


class SeatReserved(MatchEffect, frozen=True):
    """A seat in a rematch is kept for the player who had it before."""

    seat: SeatIndex
    player_id: PlayerId
    character_key: CharacterKey

    def describe(self, setup: Setup[Any]) -> str:
        return f"Seat {self.seat} is kept for its player."


class SeatTaken(MatchEffect, frozen=True):
    """A player or a bot sat down."""

    seat: SeatIndex
    player_id: PlayerId
    character_key: CharacterKey
    is_bot: Annotated[bool, doc("Whether a bot took the seat.")]
    bot_level: BotLevel | UnsetType = UNSET

    def describe(self, setup: Setup[Any]) -> str:
        role = f" as {setup.name(self.seat)}" if self.character_key else ""
        return f"A {'bot' if self.is_bot else 'player'} takes seat {self.seat}{role}."


class SeatFreed(MatchEffect, frozen=True):
    """A seat became free before the start."""

    seat: SeatIndex
    by_host: Annotated[bool, doc("Whether the host freed it, which bars anyone but an invitee.")]
    changes_code: bool | UnsetType = UNSET
    withdraws: bool | UnsetType = UNSET
    """Whether the host only took an invitation back, so that its player may still come."""

    def describe(self, setup: Setup[Any]) -> str:
        if self.by_host:
            return f"The host frees seat {self.seat}."
        return f"The player in seat {self.seat} leaves."


class SeatDeclined(MatchEffect, frozen=True):
    """The player for whom a seat was kept gave it up, so it is free."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"Seat {self.seat} is declined, and free for another player."


class HostNamed(MatchEffect, frozen=True):
    """A seat's player became the host."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} is the host."


class FirstSeatNamed(MatchEffect, frozen=True):
    """The host chose who starts."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"The host says that seat {self.seat} goes first."


class FirstSeatCleared(MatchEffect, frozen=True):
    """No seat is named to start any more."""

    def describe(self, setup: Setup[Any]) -> str:
        return "Who goes first will be drawn."


class EntropyAdded(TechnicalEffect, frozen=True):
    """A player stirred the match's randomness."""

    seat: SeatIndex
    entropy_digest: Annotated[str, doc("The SHA-256 of her entropy, as UTF-8.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} stirs the randomness."


class MatchStarted(MatchEffect, frozen=True):
    """Every seat is taken, and play begins."""

    def describe(self, setup: Setup[Any]) -> str:
        return "The match begins."


class SeatsAwaited(MatchEffect, frozen=True):
    """Who has to decide from now on."""

    waits: Annotated[tuple[Wait, ...], doc("One for each seat that may move.")]

    def describe(self, setup: Setup[Any]) -> str:
        names = _listed(setup, [wait.seat for wait in self.waits])
        return f"Waiting for {names}." if len(self.waits) > 1 else f"Over to {names}."


class ClockRanOut(MatchEffect, frozen=True):
    """A deadline passed, and a bot made this one move."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"Time is up, so a bot moves for {setup.name(self.seat)}."


class ClocksExtended(MatchEffect, frozen=True):
    """Time during which the service was down was given back."""

    seconds_given: Annotated[int, doc("The time given back, rounded up.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"The server was away, so the clock gives back {self.seconds_given} s."


class PlayerWentAway(MatchEffect, frozen=True):
    """After three missed deadlines in a row, a bot keeps the seat until its player returns."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"A bot plays {setup.name(self.seat)} until the player returns."


class PlayerReturned(MatchEffect, frozen=True):
    """A player who had missed deadlines is at the table again."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} is back."


class PlayerResigned(MatchEffect, frozen=True):
    """A player gave up. If the match goes on, a bot plays her seat."""

    seat: SeatIndex

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} resigns."


_FORFEITED_BECAUSE = {
    ForfeitReason.IDLE: "the player did not move for too long",
    ForfeitReason.ERASED: "the player was erased",
    ForfeitReason.BANNED: "the player was banned",
    ForfeitReason.REFEREE: "a referee ruled so",
    ForfeitReason.TIME: "the player ran out of time",
}


class PlayerForfeited(MatchEffect, frozen=True):
    """A player lost her seat, as if she had resigned."""

    seat: SeatIndex
    forfeit_reason: Annotated[ForfeitReason, doc("Why she lost it.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"{setup.name(self.seat)} forfeits: {_FORFEITED_BECAUSE[self.forfeit_reason]}."


class MatchFinished(MatchEffect, frozen=True):
    """The game is over, or only one side is left."""

    standings: Annotated[tuple[Standing, ...], doc("The result, best place first.")]

    def describe(self, setup: Setup[Any]) -> str:
        winners = [standing.seat for standing in self.standings if standing.place == 1]
        if not winners:
            return "The match is over, and nobody wins."
        verb = "wins" if len(winners) == 1 else "share first place"
        return f"The match is over. {_listed(setup, winners)} {verb}."


_ABANDONED_BECAUSE = {
    AbandonReason.CANCELLED: "the host cancelled it",
    AbandonReason.EVERYONE_LEFT: "everyone left",
    AbandonReason.NEVER_FILLED: "it never started",
    AbandonReason.IDLE: "nobody moved for too long",
    AbandonReason.RESTORED: "the server was restored from a backup",
    AbandonReason.REFEREE: "a referee ended it",
    AbandonReason.NO_SHOW: "not everyone came",
}


class MatchAbandoned(MatchEffect, frozen=True):
    """The match ended without a result."""

    abandon_reason: Annotated[AbandonReason, doc("Why it ended.")]

    def describe(self, setup: Setup[Any]) -> str:
        return f"The match is abandoned: {_ABANDONED_BECAUSE[self.abandon_reason]}."


COMMON_EFFECTS: tuple[type[MatchEffect], ...] = (
    MatchOpened,
    SeatReserved,
    SeatTaken,
    SeatFreed,
    HostNamed,
    FirstSeatNamed,
    EntropyAdded,
    MatchStarted,
    SeatsAwaited,
    ClockRanOut,
    ClocksExtended,
    PlayerWentAway,
    PlayerReturned,
    PlayerResigned,
    MatchFinished,
    MatchAbandoned,
    RatingWaived,
    MatchArranged,
    SeatOffered,
    SeatDeclined,
    FirstSeatCleared,
    PlayerForfeited,
    OptionsChosen,
    TeamsNamed,
    TimeoutsForfeit,
    BanksCounted,
    SeatsRemoved,
    OpeningMissed,
    OptionalMoveMade,
)
