from domain.match.rating import Result
from projections.index.leaderboards import Ranked
from service.views.lookups import Lookups
from service.views.players import PlayerView


class RatingView:
    def __init__(self, lookups: Lookups, ranked: Ranked) -> None:
        self.rank = ranked.rank
        self.player = PlayerView(lookups, ranked.player)
        self.points = ranked.rating.points
        self.mu = ranked.rating.mu
        self.sigma = ranked.rating.sigma
        self.match_count = ranked.rating.matches
        self.win_count = ranked.rating.wins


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
