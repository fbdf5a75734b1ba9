from collections.abc import Sequence

from domain.game.interface import AnyGame
from domain.game.vocabulary import Character
from service.app import App
from service.matches.editions import OfferedEdition


class GameView:
    def __init__(self, app: App, game: AnyGame) -> None:
        self._app = app
        self._game = game
        self.id = game.id
        self.name = game.name
        self.min_seats = game.min_seats
        self.max_seats = game.max_seats
        self.characters: Sequence[Character] = game.characters

    @property
    def editions(self) -> Sequence[OfferedEdition]:
        return self._app.editions.of_game(self._game)
