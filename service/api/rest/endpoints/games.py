"""What can be played here."""

from service.api.rest.declaring import GameId, get
from service.app import App
from service.limits.inputs import not_found
from service.players.auth.caller import Caller
from service.usecases import reading


@get("/games", "Query.games", needs_token=False)
async def list_games(app: App, caller: Caller) -> object:
    """List the games that this server hosts"""
    return reading.games(app)


@get("/games/{gameId}/editions", "Game.editions", needs_token=False)
async def list_editions(app: App, caller: Caller, game_id: GameId) -> object:
    """List a game's editions

    The standard edition comes first, then the operator's own.
    """
    for game in reading.games(app):
        if game.id == game_id:
            return game.editions
    raise not_found("game")
