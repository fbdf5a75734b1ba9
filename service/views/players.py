from datetime import datetime
from typing import NamedTuple

from domain.game.vocabulary import Character
from domain.match.aggregate import Match
from service.app import App


class PlayerView:
    def __init__(self, app: App, player_id: str, *, is_bot: bool = False) -> None:
        self._app = app
        self.id = player_id
        self.is_bot = is_bot

    async def name(self) -> str | None:
        return "Bot" if self.is_bot else await self._app.players.name(self.id)


class Credentials(NamedTuple):
    token: str
    expires_at: datetime
    player: PlayerView


class SeatView:
    def __init__(self, app: App, match: Match, index: int) -> None:
        seat = match.outline.seats[index]
        wait = match.outline.wait_of(index)
        self.index = index
        self.player = PlayerView(app, seat.player, is_bot=seat.is_bot) if seat.player else None
        self.character: Character | None = match.setup.characters[index]
        self.reserved = seat.reserved_for is not None
        self.added_entropy = seat.added_entropy
        self.away = seat.away
        self.resigned = seat.resigned
        self.deadline = wait.deadline if wait else None


def seat_views(app: App, match: Match) -> list[SeatView]:
    return [SeatView(app, match, index) for index in match.setup.seats]
