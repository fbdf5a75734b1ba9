from collections.abc import Awaitable, Callable

from domain.match.rating import Rating, Result
from service.views.players import PlayerView


class RatingView:
    def __init__(
        self, player: PlayerView, rating: Rating, rank: int | Callable[[], Awaitable[int]]
    ) -> None:
        """Counting a rank reads every row above it, so it is done only if the rank is selected."""
        self._rank = rank
        self.player = player
        self.points = rating.points
        self.mu = rating.mu
        self.sigma = rating.sigma
        self.match_count = rating.matches
        self.win_count = rating.wins

    async def rank(self) -> int:
        return self._rank if isinstance(self._rank, int) else await self._rank()


class ResultView:
    """One player's part in a result. It names none of the others."""

    def __init__(self, result: Result, player: str) -> None:
        (finish,) = (finish for finish in result.finishes if finish.player == player)
        self.match_id = result.match_id
        self.game_id = result.game_id
        self.finished_at = result.at
        self.seat_count = result.seat_count
        self.seat = finish.seat
        self.place = finish.place
        self.score = finish.score
        self.resigned = finish.resigned
        self.forfeited = finish.forfeited
        self.rated = result.is_rated
        self.points_before = finish.before.points if finish.before else None
        self.points_after = finish.after.points if finish.after else None
