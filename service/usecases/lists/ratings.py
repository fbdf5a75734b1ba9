"""Leaderboards, and each player's results."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import cache, partial

from domain.game.catalogue import Catalogue
from domain.match.rating import Rating
from domain.values.errors import Code, Refusal
from projections.index import results
from projections.index.company import has_sat_in
from projections.index.leaderboards import rank_of, rating_of
from projections.index.ratings import Board
from service.limits.inputs import checked_id, checked_key, not_found
from service.limits.pages import Page, PageRequest
from service.players.auth.caller import Caller
from service.players.registry import Players
from service.settings.limits import Limits
from service.store.history import History
from service.store.index import Index
from service.store.time import Now
from service.views.lookups import Lookups
from service.views.players import PlayerView
from service.views.ratings import RatingView, ResultView


@dataclass(frozen=True)
class Ratings:
    history: History
    index: Index
    players: Players
    catalogue: Catalogue
    lookups: Lookups
    limits: Limits
    now: Now

    async def leaderboard(
        self, caller: Caller, game: str, group: str | None, after: str | None, first: int
    ) -> Page[RatingView]:
        board = await self._board(caller, game, group)
        request = PageRequest.checked(after, first, self.limits)
        skip = request.after or 0
        leaders = await self.history.leaders(board, skip, first + 1)

        @cache
        def top_rank() -> Awaitable[int]:
            return asyncio.create_task(self._rank_of(board, leaders[0].rating))

        views = (
            RatingView(PlayerView(self.lookups, player), rating, rank or top_rank)
            for rank, player, rating in leaders
        )
        return request.page([(view, row) for row, view in enumerate(views, skip + 1)])

    async def rating(
        self, caller: Caller, player: PlayerView, game: str, group: str | None
    ) -> RatingView | None:
        """A player's row. One that the open board leaves out shows to those who see her results."""
        board, sees_all = await self._board(caller, game, group), _sees_all(caller, player.id)
        rating = await self.index.read(rating_of, board, self.now(), player.id, sees_all)
        if rating is None:
            return None
        return RatingView(player, rating, partial(self._rank_of, board, rating))

    async def results(
        self, caller: Caller, player_id: str, after: str | None, first: int
    ) -> Page[ResultView]:
        """A player's results.

        Private ones show only to that player, a service and their referees.
        """
        sees_all = _sees_all(caller, player_id)
        request = PageRequest.checked(after, first, self.limits)
        if await self.players.find(checked_id("player", player_id)) is None:
            raise not_found("player")
        private_in = None if sees_all else tuple(filter(caller.referees, caller.groups))
        found = await self.index.read(
            results.history, player_id, request.after, first + 1, private_in
        )
        return request.page([(ResultView(result, player_id), cursor) for result, cursor in found])

    async def _rank_of(self, board: Board, rating: Rating) -> int:
        return await self.index.glance(rank_of, board, self.now(), rating)

    async def _board(self, caller: Caller, game: str, group: str | None) -> Board:
        """A board that the caller may read. The refusal doesn't say whether the group exists."""
        player = caller.require_player()
        game_id = self.catalogue.latest(checked_key("game", game)).id
        if group is None:
            return Board(game_id)
        is_official = caller.referees(checked_key("group", group)) or caller.is_service
        if not is_official and not await self.index.confirms(has_sat_in, player, [group]):
            problem = "A group's leaderboard is for its players and referees. Leave `group` out."
            raise Refusal(Code.FORBIDDEN, problem, field="group")
        return Board(game_id, group)


def _sees_all(caller: Caller, player_id: str) -> bool:
    """Whether the caller may know of all the player's private matches."""
    is_own = caller.require_player() == player_id
    return is_own or caller.is_service or caller.referees(group=None)
