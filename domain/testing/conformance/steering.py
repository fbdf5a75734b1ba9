"""A match whose draws are steered by what they yield, not by their number.

Change one card of a deal, and the same numbers would pick other cards from then on. Steering asks
for the same cards again, so that two matches differ in that one card alone.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from domain.game.chance import SEED_BYTES, Counter, Seed
from domain.game.interface import AnyGame, Turn
from domain.game.options import OptionsText
from domain.game.vocabulary import Edition, Move
from domain.testing.local_match import LocalMatch

T = TypeVar("T")

DrawId = tuple[Counter, int]
Steer = Callable[[DrawId, Sequence[Any]], int]
"""Says which of a draw's options comes up, by its index."""


class Pick(NamedTuple):
    options: Sequence[Any]
    position: int

    @property
    def outcome(self) -> Any:
        return self.options[self.position]


class SteeredSeed(Seed):
    def __init__(self, steer: Steer) -> None:
        super().__init__(bytes(SEED_BYTES))
        self.options: Sequence[Any] = ()
        self.picks: dict[DrawId, Pick] = {}
        self._steer = steer

    def number(self, entropy: Sequence[str], counter: Counter, n: int, bound: int) -> int:
        pick = self.picks[counter, n] = Pick(self.options, self._steer((counter, n), self.options))
        return pick.position


def steered_match(
    game: AnyGame, edition: Edition, seats: int, seed: SteeredSeed, options: OptionsText
) -> LocalMatch:
    watched = cast(AnyGame, _WatchedGame(game, seed))
    return LocalMatch(watched, seats, seed, edition, options=options).fill()


class _WatchedGame:
    """The game, except that the seed is shown the options of each draw."""

    def __init__(self, game: AnyGame, seed: SteeredSeed) -> None:
        self._game = game
        self._seed = seed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)

    def begin(self, turn: Turn[Any, Any]) -> None:
        self._watch(turn, self._game.begin)

    def play(self, turn: Turn[Any, Any], seat: int, move: Move) -> None:
        self._watch(turn, lambda watched: self._game.play(watched, seat, move))

    def _watch(self, turn: Turn[Any, Any], rule: Callable[[Turn[Any, Any]], None]) -> None:
        chance = _WatchedChance(turn, self._seed)
        watched = Turn(self._game, turn.setup, turn.state, chance, text=turn.text)
        rule(watched)
        turn.state, turn.effects = watched.state, watched.effects


class _WatchedChance:
    def __init__(self, turn: Turn[Any, Any], seed: SteeredSeed) -> None:
        self._turn = turn
        self._seed = seed

    def pick(self, options: Sequence[T], *, optional: bool = False) -> T:
        self._seed.options = tuple(options)
        return self._turn.pick(options, optional=optional)
