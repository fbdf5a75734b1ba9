"""Leaderboards, and each player's results."""

from dataclasses import dataclass

from domain.game.catalogue import Catalogue
from projections.lists import results as ledger
from projections.lists.store import ListStore
from service.limits.inputs import checked_id, checked_key, not_found
from service.limits.pages import Page, PageRequest
from service.players.auth.caller import Caller
from service.players.registry import Players
from service.settings.limits import Limits
from service.views.lookups import Lookups
from service.views.ratings import RatingView, ResultView


@dataclass(frozen=True)
class Ratings:
    lists: ListStore
    players: Players
    catalogue: Catalogue
    lookups: Lookups
    limits: Limits

    async def leaderboard(
        self, caller: Caller, game: str, after: str | None, first: int
    ) -> Page[RatingView]:
        caller.require_player()
        game_id = self.catalogue.latest(checked_key("game", game)).id
        request = PageRequest.checked(after, first, self.limits)
        skip = request.after or 0
        leaders = await ledger.leaders(self.lists, game_id, skip, first + 1)
        return request.page(
            [(RatingView(self.lookups, one), row) for row, one in enumerate(leaders, skip + 1)]
        )

    async def results(
        self, caller: Caller, player_id: str, after: str | None, first: int
    ) -> Page[ResultView]:
        """Private matches show only to the player herself, a service and a referee of all."""
        is_hers = caller.require_player() == player_id
        sees_all = is_hers or caller.is_service or caller.referees(group=None)
        request = PageRequest.checked(after, first, self.limits)
        if await self.players.find(checked_id("player", player_id)) is None:
            raise not_found("player")
        found = await ledger.history(
            self.lists, player_id, request.after, first + 1, public_only=not sees_all
        )
        return request.page([(ResultView(result, player_id), cursor) for result, cursor in found])
