from collections.abc import Sequence

from domain.game.interface import AnyGame
from domain.game.options import options_schema
from domain.game.vocabulary import Character
from service.matches.editions import OfferedEdition
from service.views.lookups import Lookups


class GameView:
    def __init__(self, lookups: Lookups, game: AnyGame) -> None:
        self._lookups = lookups
        self._game = game
        self.id = game.id
        self.name = game.name
        self.min_seats = game.min_seats
        self.max_seats = game.max_seats
        self.characters: Sequence[Character] = game.characters
        self.options_schema = options_schema(game)

    @property
    def editions(self) -> Sequence[OfferedEdition]:
        return self._lookups.editions.of_game(self._game)
