from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, NamedTuple

from fairtable_proofs.seating import SigningSeat
from msgspec import Struct

from domain.game.vocabulary import Character
from domain.match.aggregate import Match
from domain.match.commands import BotLevel, ForfeitReason
from domain.match.outline import MatchStatus, Seat
from domain.match.signed.state import OpeningStep
from domain.streams.player_tag import tag_of
from domain.values import doc
from domain.values.shown import Id, shown
from service.matches.access import Access
from service.players.auth.caller import Caller
from service.views.later import Later
from service.views.lookups import Lookups


class PlayerView:
    """A person or a bot."""

    id: Annotated[Id, doc("Our own id for the player.")]
    is_bot: Annotated[bool, doc("Whether the server plays for this player.")]

    def __init__(
        self, lookups: Lookups, player_id: str, *, is_bot: bool = False, asker: Caller | None = None
    ) -> None:
        """With an `asker`, the name shows only if the asker may learn it from the id."""
        self._lookups = lookups
        self._asker = asker
        self.id = player_id
        self.is_bot = is_bot

    @property
    @shown
    def tag(self) -> str:
        """Six symbols that tell namesakes apart. It never changes, and is safe to show."""
        return tag_of(self.id)

    @shown
    def name(self) -> str | Later[str | None] | None:
        """The name that she gave. Null once she is erased. Where only her id led to her (`player`,
        blocks and `invitee`), it is for herself, officials, and those who have sat in a match with
        her and whom she has not blocked.
        """
        if self._asker is None:
            if self.is_bot:
                return "Bot"
            if name := self._lookups.players.name_at_hand(self.id):
                return name.shown
        return Later(self._fetched_name)

    async def _fetched_name(self) -> str | None:
        if self._asker and not await self._lookups.acquaintance.knows(self._asker, self.id):
            return None
        return "Bot" if self.is_bot else await self._lookups.players.name(self.id)


class Credentials(NamedTuple):
    """Send `token` as `Authorization: Bearer <token>`. On a WebSocket, send that value as
    `authorization` in the connection_init payload.
    """

    token: Annotated[str, doc("The bearer token.")]
    expires_at: Annotated[datetime, doc("When the token stops working. Renew it before then.")]
    player: Annotated[PlayerView, doc("Whom the token signs in.")]


class _SeatFacts(Struct):
    """All that a seat's view is made from, so that equal facts can keep their view."""

    seat: Seat
    character: Character | None
    deadline: datetime | None
    bank_millis: int | None
    signer: SigningSeat | None
    opening_step: OpeningStep | None


class SeatView:
    """One player's place in a match."""

    index: Annotated[int, doc("The seat's number, counted from 0.")]
    player: Annotated[PlayerView | None, doc("Who sits here; null while the seat is free.")]
    character: Annotated[
        Character | None, doc("The figure that this seat plays, if the game has them.")
    ]
    team: Annotated[
        int | None, doc("The number of the seat's team, from 0; null if it plays alone.")
    ]
    reserved: Annotated[
        bool, doc("Whether a rematch or an invitation keeps this free seat for a player.")
    ]
    invitee: Annotated[
        PlayerView | None, doc("Whom the host has invited to this seat, until she answers.")
    ]
    bot_level: Annotated[BotLevel | None, doc("How well its bot plays; null if it is no bot's.")]
    added_entropy: Annotated[bool, doc("Whether the player has stirred the match's randomness.")]
    away: Annotated[bool, doc("Whether a bot keeps the seat until its player returns.")]
    resigned: Annotated[
        bool, doc("Whether the player resigned. If the match goes on, a bot plays for her.")
    ]
    forfeited: Annotated[ForfeitReason | None, doc("Why the player lost her seat, if she did.")]
    deadline: Annotated[
        datetime | None,
        doc("When the time for this seat's move or `openingStep` runs out; null if no clock runs."),
    ]
    bank_millis: Annotated[int | None, doc("What is left of her bank, as of this version.")]
    missed_opening: Annotated[bool, doc("Whether the match was abandoned because she didn't come.")]
    signs: Annotated[bool, doc("Whether the player signs her moves and gives shares.")]
    opening_step: Annotated[
        OpeningStep | None, doc("What the start needs from this signer now, if anything.")
    ]
    seated_version: Annotated[int | None, doc("The version at which a signer sat down.")]
    public_key: Annotated[
        str | None, doc("A signer's Ed25519 key in hexadecimal, once she has committed.")
    ]
    anchor: Annotated[str | None, doc("The SHA-256 of her first share, once she has committed.")]
    nonce: Annotated[str | None, doc("The random value that she committed with, if any.")]
    shares_used: Annotated[int, doc("How many of her shares were given or skipped.")]
    next_share: Annotated[
        int | None,
        doc(
            "The number of her next share; null if she doesn't sign or her chain is used up. A "
            "share gives away all before it, so check this against the entries."
        ),
    ]

    def __init__(self, lookups: Lookups, index: int, facts: _SeatFacts, access: Access) -> None:
        self.facts = facts
        seat, signer = facts.seat, facts.signer
        self.character, self.deadline = facts.character, facts.deadline
        self.bank_millis, self.opening_step = facts.bank_millis, facts.opening_step
        self.index = index
        self.player = PlayerView(lookups, seat.player, is_bot=seat.is_bot) if seat.player else None
        self.team = seat.team
        self.bot_level = seat.bot_level if seat.is_bot else None
        self.reserved = seat.reserved_for is not None
        self.invitee = _invitee(lookups, seat.reserved_for or "", access) if seat.invited else None
        self.added_entropy = seat.added_entropy
        self.away = seat.away
        self.resigned = seat.resigned
        self.forfeited = seat.forfeited
        self.missed_opening = seat.missed_opening
        self.signs = signer is not None
        self.seated_version = signer.seated_version if signer else None
        self.public_key = signer.public_key if signer else None
        self.anchor = signer.anchor if signer else None
        self.nonce = signer.nonce if signer else None
        self.shares_used = signer.shares_used if signer else 0
        self.next_share = signer.next_share if signer else None


def seat_views(
    lookups: Lookups, match: Match, access: Access, earlier: Sequence[SeatView] = ()
) -> list[SeatView]:
    """The seats. They are the same for every viewer, unless one of them has an invitee.

    A view in `earlier` is taken again if its seat has not changed, and so is its rendering. No
    player may have changed since those were made.
    """
    outline, characters, views = match.outline, match.setup.characters, []
    is_waiting = outline.status is MatchStatus.WAITING
    deadlines = {wait.seat: wait.deadline for wait in outline.waits}
    for index, seat in enumerate(outline.seats):
        step = outline.opening_step(index) if is_waiting else None
        deadline = outline.opening_deadline if step else deadlines.get(index)
        bank, signer = outline.bank_millis(index, outline.at), outline.signer(index)
        facts = _SeatFacts(seat, characters[index], deadline, bank, signer, step)
        is_kept = index < len(earlier) and earlier[index].facts == facts and not seat.invited
        views.append(earlier[index] if is_kept else SeatView(lookups, index, facts, access))
    return views


def _invitee(lookups: Lookups, player_id: str, access: Access) -> PlayerView:
    """Anyone can invite any id, so an invitation must not be a way to learn a name."""
    is_official = access.referee is not None or access.is_service
    asker = None if is_official else Caller(player_id=access.player)
    return PlayerView(lookups, player_id, asker=asker)
