"""Many matches of a game in memory, with no log and no hashing: for tuning editions and bots."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from math import sqrt
from random import Random
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import astuple

from domain.game.audience import SPECTATOR, Viewer
from domain.game.interface import AnyGame, Turn, random_move
from domain.game.options import checked_options, read_options, teams_in
from domain.game.vocabulary import Edition, Effect, Setup, Teams, TextUse
from domain.match.bots import moves_at_random
from domain.match.commands import BotLevel
from domain.match.endings import places_fault
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText

T = TypeVar("T")

MOST_MOVES = 100_000
"""A match that gets this long is taken never to end."""

_Z_95 = 1.96


class Outcome(NamedTuple):
    """One match. `first_seat` is None if several seats open together."""

    moves: int
    rounds: int | None
    first_seat: int | None
    winners: tuple[int, ...]
    rules_fired: Counter[str]
    ended_by: str | None


class _QuickChance:
    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def pick(self, options: Sequence[T], *, optional: bool = False) -> T:
        return self._rng.choice(options)


def simulate(
    game: AnyGame,
    edition: Edition,
    seats: int,
    seed: int,
    sensible: Collection[int] = (),
    options: object = None,
    level: BotLevel = BotLevel.STRONG,
) -> Iterator[Outcome]:
    """Matches without end. A bot of `level` plays the `sensible` seats; the rest are random."""
    setup = simulated_setup(game, edition, seats, options)
    for seat in sensible:
        if not 0 <= seat < seats:
            raise Refusal(Code.BAD_INPUT, f"There is no seat {seat}. Choose from 0 to {seats - 1}.")
    # Seeded by text, because `Random` gives an integer and its negative the same draws.
    rng = Random(str(seed))
    return iter(lambda: _play_match(game, setup, sensible, level, rng), None)


def simulated_setup(game: AnyGame, edition: Edition, seats: int, options: object) -> Setup[Any]:
    """`options` are given as in the API."""
    if not game.min_seats <= seats <= game.max_seats:
        limits = f"{game.min_seats} to {game.max_seats}"
        raise Refusal(Code.BAD_INPUT, f"{game.name} takes {limits} seats, not {seats}.")
    chosen = checked_options(game, edition, seats, options)
    characters = game.characters[:seats] or (None,) * seats
    return Setup(edition, characters, read_options(game, chosen), teams_in(game, seats, chosen))


def _play_match(
    game: AnyGame, setup: Setup[Any], sensible: Collection[int], level: BotLevel, rng: Random
) -> Outcome:
    chance = _QuickChance(rng)
    turn = Turn(game, setup, game.initial_state(setup), chance)
    game.begin(turn)
    state, effects, moves = turn.state, turn.effects, 0
    opening = game.awaited(state)
    while awaited := game.awaited(state):
        if moves == MOST_MOVES:
            problem = f"A match of {game.name} had not ended after {MOST_MOVES:,} moves."
            raise Refusal(Code.BAD_INPUT, f"{problem} Check its edition and its rules.")
        moves += 1
        seat = rng.choice(awaited)
        legal = game.legal_moves(setup, state, seat)
        if seat in sensible and not moves_at_random(level, rng):
            move = game.bot_move(setup, seat, game.table(setup, state, Viewer(seat)), legal, rng)
        else:
            move = random_move(legal, rng)
        words = PersonalText(f"{moves:064x}") if move.text_use is TextUse.REQUIRED else None
        turn = Turn(game, setup, state, chance, text=words)
        game.play(turn, seat, move)
        state = turn.state
        effects += turn.effects
    places = game.places(setup, state, setup.seats)
    if fault := places_fault(places, [(seat,) for seat in setup.seats]):
        raise Refusal(Code.BAD_INPUT, f"{game.name} has a fault: {fault}.")
    return Outcome(
        moves=moves,
        rounds=getattr(game.table(setup, state, SPECTATOR), "round", None),
        first_seat=opening[0] if len(opening) == 1 else None,
        winners=tuple(seat for seat in setup.seats if places.get(seat) == 1),
        rules_fired=Counter(effect.rule for effect in effects if effect.rule),
        ended_by=_ending(effects[-1]) if effects else None,
    )


def _ending(last: Effect) -> str | None:
    """The rule that ended a match, and which of its cases if the effect has an enum for that."""
    cases = [value for value in astuple(last) if isinstance(value, StrEnum)]
    return " ".join([last.rule, *cases]) if last.rule else None


class Sample:
    """One number from each match, kept as counts so that memory doesn't grow with the matches."""

    def __init__(self) -> None:
        self._counts: Counter[float] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, value: float) -> None:
        self._counts[value] += 1

    @property
    def mean(self) -> float:
        return sum(value * count for value, count in self._counts.items()) / len(self)

    @property
    def margin(self) -> float | None:
        """Half the mean's 95% confidence interval, by the normal approximation. None from one."""
        size, mean = len(self), self.mean
        if size < 2:
            return None
        squares = sum((value - mean) ** 2 * count for value, count in self._counts.items())
        return _Z_95 * sqrt(squares / (size - 1) / size)

    def percentile(self, percent: int) -> float:
        """The least value that `percent` of the matches stay within."""
        size, seen = len(self), 0
        for value in sorted(self._counts):
            seen += self._counts[value]
            if seen * 100 >= percent * size:
                return value
        raise ValueError("The sample is empty.")


class Tally:
    """What the matches so far come to. A win shared by k seats counts 1/k for each."""

    def __init__(self, seats: int, teams: Teams = ()) -> None:
        self.moves = Sample()
        self.rounds = Sample()
        self.wins_by_seat = [Sample() for _ in range(seats)]
        self.wins_by_position = [Sample() for _ in range(seats)]
        self.wins_by_team = {team: Sample() for team in teams}
        self.won_by_nobody = 0
        self.times_fired: Counter[str] = Counter()
        self.matches_fired_in: Counter[str] = Counter()
        self.endings: Counter[str | None] = Counter()

    @property
    def matches(self) -> int:
        return len(self.moves)

    def add(self, outcome: Outcome) -> None:
        self.moves.add(outcome.moves)
        if outcome.rounds is not None:
            self.rounds.add(outcome.rounds)
        self.won_by_nobody += not outcome.winners
        seats = len(self.wins_by_seat)
        for seat in range(seats):
            share = 1 / len(outcome.winners) if seat in outcome.winners else 0
            self.wins_by_seat[seat].add(share)
            if outcome.first_seat is not None:
                self.wins_by_position[(seat - outcome.first_seat) % seats].add(share)
        for team, wins in self.wins_by_team.items():
            wins.add(len({*team} & {*outcome.winners}) / (len(outcome.winners) or 1))
        self.times_fired.update(outcome.rules_fired)
        self.matches_fired_in.update(outcome.rules_fired.keys())
        self.endings[outcome.ended_by] += 1
