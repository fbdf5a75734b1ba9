from datetime import datetime

import strawberry

from domain.match.commands import ForfeitReason
from service.api.fields import field, resolved
from service.api.types.players import Player
from service.views.ratings import RatingView


async def _rank(root: RatingView) -> int:
    return await root.rank()


@strawberry.type(description="One player's row on a game's leaderboard.")
class Rating:
    rank: int = resolved(_rank, "1 plus the number of players on the board with more points.")
    player: Player = field("Whose rating it is.")
    points: float = field("`mu` less three times `sigma`. A newcomer has 0.")
    mu: float = field("The estimate of her skill. It starts at 25.")
    sigma: float = field("How uncertain that estimate is. It shrinks as she plays.")
    match_count: int = field("Her rated matches of this game.")
    win_count: int = field("Those in which she took or shared first place.")


@strawberry.type(description="How one player did in one finished match.")
class Result:
    match_id: strawberry.ID = field("The match's id.")
    game_id: strawberry.ID = field("The id of the game.")
    finished_at: datetime = field("The time of the match's last entry.")
    seat_count: int = field("The number of seats.")
    seat: int = field("Her seat.")
    place: int = field("1 for the winner. Seats may share a place.")
    score: int = field("Her seat's final score.")
    resigned: bool = field("Whether she resigned.")
    forfeited: ForfeitReason | None = field("Why she lost her seat, if she did.")
    rated: bool = field("Whether the match counts for the leaderboard. One with a bot does not.")
    points_before: float | None = field("Her `points` before the match; null if it is not rated.")
    points_after: float | None = field("Her `points` after the match; null if it is not rated.")
