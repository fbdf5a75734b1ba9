from datetime import datetime
from typing import NamedTuple

from domain.game.vocabulary import Character
from domain.match.aggregate import Match
from domain.streams.player_tag import tag_of
from service.matches.access import Access
from service.players.auth.caller import Caller
from service.views.later import Later
from service.views.lookups import Lookups


class PlayerView:
    """A player. With an `asker`, the name shows only if the asker may learn it from the id."""

    def __init__(
        self, lookups: Lookups, player_id: str, *, is_bot: bool = False, asker: Caller | None = None
    ) -> None:
        self._lookups = lookups
        self._asker = asker
        self.id = player_id
        self.is_bot = is_bot

    @property
    def tag(self) -> str:
        return tag_of(self.id)

    def name(self) -> str | Later[str | None] | None:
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
    token: str
    expires_at: datetime
    player: PlayerView


class SeatView:
    def __init__(self, lookups: Lookups, match: Match, index: int, access: Access) -> None:
        seat = match.outline.seats[index]
        wait = match.outline.wait_of(index)
        self.index = index
        self.player = PlayerView(lookups, seat.player, is_bot=seat.is_bot) if seat.player else None
        self.character: Character | None = match.setup.characters[index]
        self.team = seat.team
        self.reserved = seat.reserved_for is not None
        self.invitee = _invitee(lookups, seat.reserved_for or "", access) if seat.invited else None
        self.added_entropy = seat.added_entropy
        self.away = seat.away
        self.resigned = seat.resigned
        self.forfeited = seat.forfeited
        self.deadline = wait.deadline if wait else None
        signer = match.outline.signer(index)
        self.signs = signer is not None
        self.opening_step = match.outline.opening_step(index)
        if self.opening_step:
            self.deadline = match.outline.opening_deadline
        self.missed_opening = seat.missed_opening
        self.bank_millis = match.outline.bank_millis(index, match.outline.at)
        self.seated_version = signer and signer.seated_version
        self.public_key = signer and signer.public_key
        self.anchor = signer and signer.anchor
        self.nonce = signer and signer.nonce
        self.shares_used = signer.shares_used if signer else 0
        self.next_share = signer and signer.next_share


def seat_views(lookups: Lookups, match: Match, access: Access) -> list[SeatView]:
    """The seats. They are the same for every viewer, unless one of them has an invitee."""
    return [SeatView(lookups, match, index, access) for index in match.setup.seats]


def _invitee(lookups: Lookups, player_id: str, access: Access) -> PlayerView:
    """Anyone can invite any id, so an invitation must not be a way to learn a name."""
    is_official = access.referee is not None or access.is_service
    asker = None if is_official else Caller(player_id=access.player)
    return PlayerView(lookups, player_id, asker=asker)
