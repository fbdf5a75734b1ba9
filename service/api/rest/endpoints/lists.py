"""Finding matches, and results across matches."""

from typing import Annotated

from domain.values import doc
from service.api.rest.declaring import After, First, GameId, PlayerId, get
from service.app import App
from service.limits.inputs import DEFAULT_PAGE_SIZE
from service.players.auth.caller import Caller
from service.usecases import listing, ratings

AnyGame = Annotated[str | None, doc("The id of a game. Default: all.")]


@get("/lobby", "Query.lobby")
async def list_lobby(
    app: App,
    caller: Caller,
    game: AnyGame = None,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """List the public matches that have a free seat, the last opened first"""
    return await listing.lobby(app, caller, game, after, first)


@get("/lobby/events", "Subscription.lobbyUpdates")
async def follow_lobby(
    app: App, caller: Caller, game: AnyGame = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """Follow the lobby

    Each update is its whole first page: at once, and again when that changes.
    """
    return await listing.lobby_updates(app, caller, game, first)


@get("/me/matches", "Query.myMatches")
async def list_my_matches(
    app: App,
    caller: Caller,
    awaiting_me: Annotated[
        bool, doc("Instead, those that wait for her move, her entropy, or her seat in a rematch.")
    ] = False,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """List the matches in which the caller has a seat, the last joined first"""
    return await listing.my_matches(app, caller, after, first, awaiting_me=awaiting_me)


@get("/me/turns/events", "Subscription.myTurns")
async def follow_my_turns(app: App, caller: Caller, first: First = DEFAULT_PAGE_SIZE) -> object:
    """Follow the matches that wait for the caller

    Each update is the whole first page of `/v1/me/matches?awaitingMe=true`: at once, and again
    when a match starts or stops awaiting her, or has a new decision or deadline for her.
    """
    return await listing.my_turns(app, caller, first)


@get("/me/results", "Query.myResults")
async def list_my_results(
    app: App, caller: Caller, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """List the caller's results, the latest first"""
    return await ratings.my_results(app, caller, after, first)


@get("/players/{playerId}/results", "Query.results")
async def list_results(
    app: App,
    caller: Caller,
    player_id: PlayerId,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """List a player's results, the latest first

    Voided matches are left out. Her private matches show only to her and to referees.
    """
    return await ratings.results(app, caller, player_id, after, first)


@get("/games/{gameId}/leaderboard", "Query.leaderboard")
async def list_leaders(
    app: App, caller: Caller, game_id: GameId, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """List everyone with a rated match of a game, the most points first"""
    return await ratings.leaderboard(app, caller, game_id, after, first)
