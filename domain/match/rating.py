"""Results, and what they say about each player's skill."""

from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from domain.match.commands import Visibility
from domain.match.outline import Outline
from domain.values import Value

# openskill's usual Plackett-Luce model gives two joint winners no more than the seat behind them.
_MODEL = BradleyTerryFull()
_SIGMAS_OF_DOUBT = 3


class Rating(Value, frozen=True):
    """One player in one game. The defaults are a newcomer's."""

    mu: float = 25.0
    sigma: float = 25.0 / 3
    matches: int = 0
    wins: int = 0

    @property
    def points(self) -> float:
        """A cautious estimate of her skill. It starts at 0."""
        return self.mu - _SIGMAS_OF_DOUBT * self.sigma


class Finish(Value, frozen=True):
    """How one person finished, and in a rated match her ratings around it."""

    player: str
    seat: int
    place: int
    score: int
    resigned: bool
    before: Rating | None = None
    after: Rating | None = None


class Result(Value, frozen=True):
    match_id: str
    game_id: str
    at: datetime
    seat_count: int
    is_public: bool
    is_rated: bool
    finishes: tuple[Finish, ...]

    @classmethod
    def of(cls, finished: Outline) -> "Result":
        """A match among people is rated if at least one of them was still playing at the end."""
        seats = finished.seats
        finishes = tuple(
            Finish(seat.player, standing.seat, standing.place, standing.score, seat.resigned)
            for standing in finished.standings
            if (seat := seats[standing.seat]).player and not seat.is_bot
        )
        is_among_people = len(finishes) == len(seats) > 1
        return cls(
            match_id=finished.id,
            game_id=finished.opened.game_id,
            at=finished.at,
            seat_count=len(seats),
            is_public=finished.opened.visibility is Visibility.PUBLIC,
            is_rated=is_among_people and not all(seat.played_by_bot for seat in seats),
            finishes=finishes,
        )

    @property
    def ratings_before(self) -> dict[str, Rating]:
        return {finish.player: finish.before for finish in self.finishes if finish.before}

    @property
    def ratings_after(self) -> dict[str, Rating]:
        return {finish.player: finish.after for finish in self.finishes if finish.after}

    def rated_from(self, ratings: Mapping[str, Rating]) -> "Result":
        before = [ratings[finish.player] for finish in self.finishes]
        skills = _MODEL.rate(
            [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before],
            ranks=[finish.place for finish in self.finishes],
        )
        finishes = []
        for finish, old, (skill,) in zip(self.finishes, before, skills, strict=True):
            new = Rating(skill.mu, skill.sigma, old.matches + 1, old.wins + (finish.place == 1))
            finishes.append(replace(finish, before=old, after=new))
        return replace(self, finishes=tuple(finishes))
