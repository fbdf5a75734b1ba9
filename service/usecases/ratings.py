"""Leaderboards, and each player's results."""

from projections.lists import results as ledger
from service.app import App
from service.limits.inputs import Page, PageRequest, checked_id, checked_key, not_found
from service.players.auth.caller import Caller, Role
from service.views.ratings import RatingView, ResultView


async def leaderboard(
    app: App, caller: Caller, game: str, after: str | None, first: int
) -> Page[RatingView]:
    caller.require_player()
    game_id = app.catalogue.latest(checked_key("game", game)).id
    request = PageRequest.checked(after, first, app.settings.limits)
    skip = request.after or 0
    leaders = await ledger.leaders(app.lists, game_id, skip, first + 1)
    return request.page([(RatingView(app, one), row) for row, one in enumerate(leaders, skip + 1)])


async def results(
    app: App, caller: Caller, player_id: str, after: str | None, first: int
) -> Page[ResultView]:
    """Private matches show only to the player herself and to referees."""
    sees_all = caller.require_player() == player_id or Role.REFEREE in caller.roles
    request = PageRequest.checked(after, first, app.settings.limits)
    if await app.players.find(checked_id("player", player_id)) is None:
        raise not_found("player")
    found = await ledger.history(
        app.lists, player_id, request.after, first + 1, public_only=not sees_all
    )
    return request.page([(ResultView(result, player_id), cursor) for result, cursor in found])


async def my_results(app: App, caller: Caller, after: str | None, first: int) -> Page[ResultView]:
    return await results(app, caller, caller.require_player(), after, first)
