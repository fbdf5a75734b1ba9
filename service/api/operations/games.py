"""What can be played here."""

from service.api.arguments import GameId
from service.api.declaring import Operation, field_of, query
from service.api.routes import Get
from service.matches.editions import OfferedEdition
from service.usecases.reading import Reading
from service.views.games import GameView


@query(list[GameView], Get("/games", "listGames"), needs_token=False)
def games(reading: Reading) -> object:
    """The games that this server hosts."""
    return reading.games()


def _game(reading: Reading, game_id: GameId) -> object:
    return reading.game(game_id)


@field_of(
    "Game",
    list[OfferedEdition],
    Get("/games/{gameId}/editions", "listEditions", via=Operation(_game)),
)
def editions(root: GameView) -> object:
    """A game's editions: the standard one, then the operator's own."""
    return root.editions
