from datetime import datetime
from typing import NamedTuple

from domain.game.vocabulary import Character
from domain.match.aggregate import Match
from domain.streams.player_tag import tag_of
from service.views.lookups import Lookups


class PlayerView:
    def __init__(self, lookups: Lookups, player_id: str, *, is_bot: bool = False) -> None:
        self._lookups = lookups
        self.id = player_id
        self.is_bot = is_bot

    @property
    def tag(self) -> str:
        return tag_of(self.id)

    async def name(self) -> str | None:
        return "Bot" if self.is_bot else await self._lookups.players.name(self.id)


class Credentials(NamedTuple):
    token: str
    expires_at: datetime
    player: PlayerView


class SeatView:
    def __init__(self, lookups: Lookups, match: Match, index: int) -> None:
        seat = match.outline.seats[index]
        wait = match.outline.wait_of(index)
        self.index = index
        self.player = PlayerView(lookups, seat.player, is_bot=seat.is_bot) if seat.player else None
        self.character: Character | None = match.setup.characters[index]
        self.team = seat.team
        self.reserved = seat.reserved_for is not None
        self.invitee = PlayerView(lookups, seat.reserved_for or "") if seat.invited else None
        self.added_entropy = seat.added_entropy
        self.away = seat.away
        self.resigned = seat.resigned
        self.forfeited = seat.forfeited
        self.deadline = wait.deadline if wait else None
        signer = match.outline.signer(index)
        self.signs = signer is not None
        self.opening_step = match.outline.opening_step(index)
        self.seated_version = signer and signer.seated_version
        self.public_key = signer and signer.public_key
        self.anchor = signer and signer.anchor
        self.nonce = signer and signer.nonce
        self.shares_used = signer.shares_used if signer else 0
        self.next_share = signer and signer.next_share


def seat_views(lookups: Lookups, match: Match) -> list[SeatView]:
    return [SeatView(lookups, match, index) for index in match.setup.seats]
