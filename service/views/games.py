from collections.abc import Sequence
from typing import Annotated

from domain.game.interface import AnyGame
from domain.game.options import options_schema
from domain.game.vocabulary import Character
from domain.values import doc
from domain.values.shown import Id, Json
from service.matches.editions import OfferedEdition
from service.views.lookups import Lookups


class GameView:
    """A game that this server hosts."""

    id: Annotated[Id, doc("`friends-forever`, `glamour`, `wishes`, or a plug-in's id.")]
    name: Annotated[str, doc("The name to show.")]
    min_seats: Annotated[int, doc("The fewest seats that a match can have.")]
    max_seats: Annotated[int, doc("The most seats that a match can have.")]
    characters: Annotated[
        Sequence[Character], doc("The figures that seats play. Some games have none.")
    ]
    table_is_public: Annotated[bool, doc("Whether every seat sees the table as a spectator does.")]
    options_schema: Annotated[
        Json, doc("The JSON Schema of a match's `options`; null if the game has none.")
    ]

    def __init__(self, lookups: Lookups, game: AnyGame) -> None:
        self._lookups = lookups
        self._game = game
        self.id = game.id
        self.name = game.name
        self.min_seats = game.min_seats
        self.max_seats = game.max_seats
        self.characters = game.characters
        self.table_is_public = game.table_is_public
        self.options_schema = options_schema(game)

    @property
    def editions(self) -> Sequence[OfferedEdition]:
        return self._lookups.editions.of_game(self._game)
