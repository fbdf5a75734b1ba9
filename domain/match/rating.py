"""Results, and what they say about each player's skill."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from domain.match import effects as fx
from domain.match.commands import ForfeitReason, MoveCommand, Visibility
from domain.match.entry import Entry
from domain.match.outline import Outline
from domain.values import Value

# openskill's usual Plackett-Luce model gives two joint winners no more than the seat behind them.
_MODEL = BradleyTerryFull()
_SIGMAS_OF_DOUBT = 3
_MOVES_OF_A_REAL_CONTEST = 2


class Rating(Value, frozen=True):
    """One player in one game. The defaults are a newcomer's."""

    mu: float = 25.0
    sigma: float = 25.0 / 3
    matches: int = 0
    wins: int = 0

    @property
    def points(self) -> float:
        """A cautious estimate of the player's skill. It starts at 0."""
        return self.mu - _SIGMAS_OF_DOUBT * self.sigma


class Finish(Value, frozen=True, omit_defaults=True):
    """How one person finished, and in a rated match the ratings before and after."""

    player: str
    seat: int
    place: int
    score: int
    resigned: bool
    before: Rating | None = None
    after: Rating | None = None
    forfeited: ForfeitReason | None = None
    team: int | None = None
    gave_up_early: bool = False
    """Whether the player gave up before each side had moved twice."""


_Side = Sequence[Finish]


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
        """The result by the first rating rules: rated only if a person was playing at the end."""
        seats = finished.seats
        finishes = tuple(
            Finish(seat.player, standing.seat, standing.place, standing.score, seat.resigned)
            for standing in finished.standings
            if (seat := seats[standing.seat]).player and not seat.is_bot
        )
        return cls(
            match_id=finished.id,
            game_id=finished.opened.game_id,
            at=finished.at,
            seat_count=len(seats),
            is_public=finished.opened.visibility is Visibility.PUBLIC,
            is_rated=finished.is_for_rating and not all(seat.played_by_bot for seat in seats),
            finishes=finishes,
        )

    @classmethod
    def by_current_rules(cls, finished: Outline, entries: Iterable[Entry]) -> "Result":
        """The result by the current rules: giving up is a loss, even if the others were away.

        `entries` are the match's, from the first. Only as many are read as are needed.
        """
        result, seats = cls.of(finished), finished.seats
        any_gave_up = any(seat.gave_up for seat in seats)
        early = _gave_up_early(finished, entries) if any_gave_up else set()
        finishes = tuple(
            replace(
                finish,
                forfeited=seats[finish.seat].forfeited,
                team=seats[finish.seat].team,
                gave_up_early=finish.seat in early,
            )
            for finish in result.finishes
        )
        is_rated = result.is_rated or (finished.is_for_rating and any_gave_up)
        return replace(result, is_rated=is_rated, finishes=finishes)

    @property
    def ratings_before(self) -> dict[str, Rating]:
        return {finish.player: finish.before for finish in self.finishes if finish.before}

    @property
    def ratings_after(self) -> dict[str, Rating]:
        return {finish.player: finish.after for finish in self.finishes if finish.after}

    @property
    def contenders(self) -> list[str]:
        """The players who were rated against a rival, as nobody is if a lone side stayed."""
        sides = self._sides_that_stayed()
        return [finish.player for side in sides for finish in side] if len(sides) > 1 else []

    def rated_from(self, ratings: Mapping[str, Rating]) -> "Result":
        """A side that gave up early takes its loss, and the others are rated as if without it."""
        sides = self._sides()
        contenders = self._sides_that_stayed()
        after = _rated(sides, ratings)
        if len(contenders) < len(sides):
            after = {player: _no_higher(new, ratings[player]) for player, new in after.items()}
            after |= _rated(contenders, ratings)
        finishes = (
            replace(f, before=ratings[f.player], after=after[f.player]) for f in self.finishes
        )
        return replace(self, finishes=tuple(finishes))

    def _sides_that_stayed(self) -> list[_Side]:
        return [side for side in self._sides() if not any(f.gave_up_early for f in side)]

    def _sides(self) -> list[_Side]:
        sides: dict[tuple[str, int], list[Finish]] = {}
        for finish in self.finishes:
            key = ("seat", finish.seat) if finish.team is None else ("team", finish.team)
            sides.setdefault(key, []).append(finish)
        return list(sides.values())


def _rated(sides: Sequence[_Side], ratings: Mapping[str, Rating]) -> dict[str, Rating]:
    """Everyone's rating after a contest of these sides. A side alone has had none."""
    before = {finish.player: ratings[finish.player] for side in sides for finish in side}
    if len(sides) < 2:
        return before
    teams = [[before[finish.player] for finish in side] for side in sides]
    skills = _MODEL.rate(
        [[_MODEL.rating(rating.mu, rating.sigma) for rating in team] for team in teams],
        ranks=[side[0].place for side in sides],
    )
    after = {}
    for side, skills_of_side in zip(sides, skills, strict=True):
        for finish, skill in zip(side, skills_of_side, strict=True):
            old = before[finish.player]
            wins = old.wins + (finish.place == 1)
            after[finish.player] = Rating(skill.mu, skill.sigma, old.matches + 1, wins)
    return after


def _no_higher(new: Rating, old: Rating) -> Rating:
    """Keeps a loss from adding points, as it could by making the estimate less uncertain."""
    return replace(old if new.points > old.points else new, matches=new.matches, wins=old.wins)


def _gave_up_early(finished: Outline, entries: Iterable[Entry]) -> set[int]:
    """The seats that were given up before each side had moved twice."""
    moves = dict.fromkeys(finished.sides, 0)
    early = set()
    for entry in entries:
        is_optional = any(isinstance(one, fx.OptionalMoveMade) for one in entry.body.effects)
        if isinstance(entry.body.command, MoveCommand) and not is_optional:
            moves[next(side for side in moves if entry.body.seat in side)] += 1
            if min(moves.values()) >= _MOVES_OF_A_REAL_CONTEST:
                break
        for effect in entry.body.effects:
            if isinstance(effect, fx.PlayerResigned | fx.PlayerForfeited):
                early.add(effect.seat)
    return early
