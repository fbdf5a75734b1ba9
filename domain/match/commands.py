"""What can be asked of a match. A command is logged as it was asked, so an audit can ask again."""

from enum import StrEnum
from typing import Annotated, ClassVar

from msgspec import UNSET, UnsetType

from domain.values import Value, doc
from domain.values.personal_text import PersonalText


class Actor(StrEnum):
    """Who caused an entry.

    A BOT moves for a seat that it holds, and the CLOCK once for a player whose time ran out. The
    SYSTEM arranges matches, gives time back and abandons matches.
    """

    PLAYER = "PLAYER"
    BOT = "BOT"
    CLOCK = "CLOCK"
    REFEREE = "REFEREE"
    SYSTEM = "SYSTEM"


class Visibility(StrEnum):
    """Who may find, join and watch a match.

    A PRIVATE one is joined by invite code, and seen by its players and by referees. A PUBLIC one is
    listed in the lobby, and anyone signed in may join or watch.
    """

    PRIVATE = "PRIVATE"
    PUBLIC = "PUBLIC"


class AbandonReason(StrEnum):
    """Why a match ended without a result.

    CANCELLED: by its host. IDLE: nobody moved for too long. RESTORED: it was unfinished in a backup
    that the server went back to. NO_SHOW: a signer missed the deadline of the opening steps.
    """

    CANCELLED = "CANCELLED"
    EVERYONE_LEFT = "EVERYONE_LEFT"
    NEVER_FILLED = "NEVER_FILLED"
    IDLE = "IDLE"
    RESTORED = "RESTORED"
    REFEREE = "REFEREE"
    NO_SHOW = "NO_SHOW"


class ForfeitReason(StrEnum):
    """Why a player lost her seat without resigning.

    IDLE: with no clock, she kept the others waiting for too long. ERASED and BANNED: her account
    was. REFEREE: a referee or a service ruled so. TIME: her clock or her bank ran out.
    """

    IDLE = "IDLE"
    ERASED = "ERASED"
    BANNED = "BANNED"
    REFEREE = "REFEREE"
    TIME = "TIME"


class OnTimeout(StrEnum):
    """What happens when a player's time runs out.

    BOT_MOVES: a bot makes that one move for her. FORFEIT: she loses her seat.
    """

    BOT_MOVES = "BOT_MOVES"
    FORFEIT = "FORFEIT"


class BotLevel(StrEnum):
    """How well a bot plays.

    STRONG always takes the game's own bot's choice. MEDIUM and EASY more and more often move at
    random instead.
    """

    EASY = "EASY"
    MEDIUM = "MEDIUM"
    STRONG = "STRONG"

    @property
    def logged(self) -> "BotLevel | UnsetType":
        """The log leaves STRONG out, since every bot was that before there were levels."""
        return UNSET if self is BotLevel.STRONG else self


class Bank(Value, frozen=True):
    """Each seat's time for the whole match."""

    seconds: Annotated[int, doc("The time that each seat starts with.")]
    increment_seconds: Annotated[int, doc("What a seat gains as its turn passes on.")] = 0


class BaseCommand(Value, frozen=True, tag_field="type", tag=True):
    actor: ClassVar[Actor] = Actor.PLAYER


class Companion(Value, frozen=True):
    """Who had a seat in the match that a rematch repeats. No `player` means a bot."""

    player: str | None
    character: str | None
    is_gone: bool | UnsetType = UNSET
    bot_level: BotLevel | UnsetType = UNSET


class Rematch(Value, frozen=True):
    of: str
    company: tuple[Companion, ...]
    after_invitation: bool | UnsetType = UNSET


class CreateMatch(BaseCommand, frozen=True):
    game: str
    seats: int
    visibility: Visibility = Visibility.PRIVATE
    character: str | None = None
    await_entropy: bool = False
    edition: str | None = None
    clock_seconds: int | None = None
    first_seat: int | None = None
    rematch: Rematch | None = None
    rated: bool | UnsetType = UNSET
    options: str | UnsetType = UNSET
    signed: bool | UnsetType = UNSET
    host_unsigned: bool | UnsetType = UNSET
    """Whoever opens the rematch of a signed match may have a client that can't sign."""
    bank: Bank | UnsetType = UNSET
    on_timeout: OnTimeout | UnsetType = UNSET


class ArrangeMatch(CreateMatch, frozen=True, kw_only=True):
    """A service or the server fills every seat. None in `players` is a bot."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    players: tuple[str | None, ...]
    group: str | None = None
    reference: str | None = None
    sought: bool | UnsetType = UNSET
    """Whether quick match paired the players, so that no service answers for the match."""
    bot_level: BotLevel | UnsetType = UNSET

    def as_created(self) -> CreateMatch:
        """The same terms, as a player would ask for them."""
        return CreateMatch(**{name: getattr(self, name) for name in CreateMatch.__struct_fields__})


class InvitePlayer(BaseCommand, frozen=True):
    player: str
    seat: int | UnsetType = UNSET


class JoinMatch(BaseCommand, frozen=True):
    character: str | None = None
    entropy_digest: str | None = None
    seat: int | UnsetType = UNSET
    signs: bool | UnsetType = UNSET


class AddEntropy(BaseCommand, frozen=True):
    entropy_digest: str


class AddBot(BaseCommand, frozen=True):
    seat: int | UnsetType = UNSET
    level: BotLevel | UnsetType = UNSET


class LeaveMatch(BaseCommand, frozen=True):
    clears_first_seat: bool | UnsetType = UNSET


class DeclineSeat(BaseCommand, frozen=True):
    """Gives up a seat that is kept for the player."""


class StartMatch(BaseCommand, frozen=True):
    """Removes the seats that are empty or kept, so that the match starts with the others."""


class CancelMatch(BaseCommand, frozen=True):
    pass


class RemovePlayer(BaseCommand, frozen=True):
    seat: int
    clears_first_seat: bool | UnsetType = UNSET
    changes_code: bool | UnsetType = UNSET
    withdraws: bool | UnsetType = UNSET


class NameFirstSeat(BaseCommand, frozen=True):
    seat: int


class ClearFirstSeat(BaseCommand, frozen=True):
    """Goes back to a drawn start."""


class SeatProof(Value, frozen=True):
    """A signer's signature on one command, with the share that goes with it."""

    seen_version: Annotated[int, doc("The version that she signed on.")]
    signature: Annotated[str, doc("Her Ed25519 signature, in hexadecimal.")]
    share: Annotated[str | None, doc("Null for a resignation, or once her chain is used up.")]


class CommitSeat(BaseCommand, frozen=True):
    public_key: str
    anchor: str
    nonce: str | None


class AddShare(BaseCommand, frozen=True):
    proof: SeatProof


class MoveCommand(BaseCommand, frozen=True):
    notation: str
    text: PersonalText | None = None
    seen_version: int | None = None


class Play(MoveCommand, frozen=True):
    proof: SeatProof | UnsetType = UNSET


class BotPlay(MoveCommand, frozen=True, kw_only=True):
    """A move for a seat that a bot holds."""

    actor: ClassVar[Actor] = Actor.BOT
    seat: int


class ClockPlay(MoveCommand, frozen=True, kw_only=True):
    """One move by a bot for a player whose time ran out."""

    actor: ClassVar[Actor] = Actor.CLOCK
    seat: int


class Resign(BaseCommand, frozen=True):
    proof: SeatProof | UnsetType = UNSET


class Concede(Resign, frozen=True):
    """A resignation that decides the match."""


class ReturnToSeat(BaseCommand, frozen=True):
    pass


class ExtendClocks(BaseCommand, frozen=True):
    """Gives back time during which the service was down."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    milliseconds: int
    seen_version: int | None = None


class RefundBanks(BaseCommand, frozen=True):
    """Gives each seat back what its bank lost while the service was down."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    milliseconds: tuple[int, ...]
    seen_version: int | None = None


class ForfeitOnTime(BaseCommand, frozen=True):
    """The seats whose deadline passed first forfeit."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    seen_version: int | None = None


class CallOff(BaseCommand, frozen=True):
    """Abandons a signed match whose opening steps were not all taken by their deadline."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    seen_version: int | None = None


class Abandon(BaseCommand, frozen=True):
    """With `seen_version`, it is refused if the match has had an entry since that version."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    reason: AbandonReason
    seen_version: int | None = None


class ForfeitIdle(BaseCommand, frozen=True):
    """The awaited players forfeit, since the match has had no entry for `seconds`."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    seconds: int
    seen_version: int | None = None


class Forfeit(BaseCommand, frozen=True):
    """The seat's player was erased or banned."""

    actor: ClassVar[Actor] = Actor.SYSTEM
    seat: int
    reason: ForfeitReason


class RefereeCommand(BaseCommand, frozen=True):
    """The entry's `player` is the referee or the service, and `text` is the reason."""

    actor: ClassVar[Actor] = Actor.REFEREE
    text: PersonalText | None = None


class RefereeForfeit(RefereeCommand, frozen=True, kw_only=True):
    seat: int


class RefereeAbandon(RefereeCommand, frozen=True):
    pass


WordedCommand = MoveCommand | RefereeCommand

Command = (
    CreateMatch
    | JoinMatch
    | AddEntropy
    | AddBot
    | LeaveMatch
    | CancelMatch
    | RemovePlayer
    | NameFirstSeat
    | Play
    | BotPlay
    | ClockPlay
    | Resign
    | ReturnToSeat
    | ExtendClocks
    | Abandon
    | ArrangeMatch
    | InvitePlayer
    | DeclineSeat
    | ClearFirstSeat
    | Concede
    | ForfeitIdle
    | Forfeit
    | RefereeForfeit
    | RefereeAbandon
    | CommitSeat
    | AddShare
    | StartMatch
    | RefundBanks
    | ForfeitOnTime
    | CallOff
)


def proof_of(command: Command) -> SeatProof | None:
    return (command.proof or None) if isinstance(command, (Play, Resign, AddShare)) else None
