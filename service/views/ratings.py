from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Annotated

from domain.match.commands import ForfeitReason
from domain.match.rating import Rating, Result
from domain.values import doc
from domain.values.shown import Id, shown
from service.views.players import PlayerView


class RatingView:
    """One player's row on a game's leaderboard."""

    player: Annotated[PlayerView, doc("Whose rating it is.")]
    points: Annotated[float, doc("`mu` less three times `sigma`. A newcomer has 0.")]
    mu: Annotated[float, doc("The estimate of her skill. It starts at 25.")]
    sigma: Annotated[float, doc("How uncertain that estimate is. It shrinks as she plays.")]
    match_count: Annotated[int, doc("Her rated matches of this game.")]
    win_count: Annotated[int, doc("Those in which she took or shared first place.")]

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

    @shown
    async def rank(self) -> int:
        """1 plus the number of players on the board with more points."""
        return self._rank if isinstance(self._rank, int) else await self._rank()


class ResultView:
    """How one player did in one finished match."""

    match_id: Annotated[Id, doc("The match's id.")]
    game_id: Annotated[Id, doc("The id of the game.")]
    finished_at: Annotated[datetime, doc("The time of the match's last entry.")]
    seat_count: Annotated[int, doc("The number of seats.")]
    seat: Annotated[int, doc("Her seat.")]
    place: Annotated[int, doc("1 for the winner. Seats may share a place.")]
    score: Annotated[int, doc("Her seat's final score.")]
    resigned: Annotated[bool, doc("Whether she resigned.")]
    forfeited: Annotated[ForfeitReason | None, doc("Why she lost her seat, if she did.")]
    rated: Annotated[
        bool, doc("Whether the match counts for the leaderboard. One with a bot does not.")
    ]
    points_before: Annotated[
        float | None, doc("Her `points` before the match; null if it is not rated.")
    ]
    points_after: Annotated[
        float | None, doc("Her `points` after the match; null if it is not rated.")
    ]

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
