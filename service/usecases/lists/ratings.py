"""Leaderboards, and each player's results."""

from dataclasses import dataclass

from domain.game.catalogue import Catalogue
from projections.index.ratings import Board
from service.limits.inputs import checked_id, checked_key, not_found
from service.limits.pages import Page, PageRequest
from service.players.auth.caller import Caller
from service.players.registry import Players
from service.settings.limits import Limits
from service.store.history import History
from service.views.lookups import Lookups
from service.views.ratings import RatingView, ResultView


@dataclass(frozen=True)
class Ratings:
    history: History
    players: Players
    catalogue: Catalogue
    lookups: Lookups
    limits: Limits

    async def leaderboard(
        self, caller: Caller, game: str, group: str | None, after: str | None, first: int
    ) -> Page[RatingView]:
        caller.require_player()
        board = self._board(game, group)
        request = PageRequest.checked(after, first, self.limits)
        skip = request.after or 0
        leaders = await self.history.leaders(board, skip, first + 1)
        return request.page(
            [(RatingView(self.lookups, one), row) for row, one in enumerate(leaders, skip + 1)]
        )

    async def rating(
        self, caller: Caller, player_id: str, game: str, group: str | None
    ) -> RatingView | None:
        caller.require_player()
        ranked = await self.history.place_of(self._board(game, group), player_id)
        return None if ranked is None else RatingView(self.lookups, ranked)

    async def results(
        self, caller: Caller, player_id: str, after: str | None, first: int
    ) -> Page[ResultView]:
        """A player's results.

        Private ones show only to that player, a service and their referees.
        """
        is_hers = caller.require_player() == player_id
        sees_all = is_hers or caller.is_service or caller.referees(group=None)
        request = PageRequest.checked(after, first, self.limits)
        if await self.players.find(checked_id("player", player_id)) is None:
            raise not_found("player")
        private_in = None if sees_all else tuple(filter(caller.referees, caller.groups))
        found = await self.history.results_of(player_id, request.after, first + 1, private_in)
        return request.page([(ResultView(result, player_id), cursor) for result, cursor in found])

    def _board(self, game: str, group: str | None) -> Board:
        game_id = self.catalogue.latest(checked_key("game", game)).id
        return Board(game_id) if group is None else Board(game_id, checked_key("group", group))
