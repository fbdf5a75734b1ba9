"""A match written down as its draws and moves, so that it can be played again anywhere."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec import UNSET

from domain.game.chance import SEED_BYTES, Counter, Draw, Seed
from domain.game.interface import AnyGame
from domain.game.options import OptionsText
from domain.game.vocabulary import Edition, TextUse
from domain.match.aggregate import Match, Step
from domain.testing.conformance.failure import require
from domain.testing.local_match import LocalMatch
from domain.values import Value

MOST_ENTRIES = 10_000


class Choice(Value, frozen=True):
    """A move as a client sends it."""

    seat: int
    notation: str
    text: str | None = None

    def make(self, local: LocalMatch) -> Step:
        return local.play(self.seat, self.notation, self.text)


class InjectedSeed(Seed):
    """Gives the listed draws, whatever the entropy. Other draws follow from the secret."""

    def __init__(self, secret: bytes, draws: Iterable[Draw]) -> None:
        super().__init__(secret)
        self._values = {(draw.counter, draw.n, draw.bound): draw.value for draw in draws}

    def number(self, entropy: Sequence[str], counter: Counter, n: int, bound: int) -> int:
        value = self._values.get((counter, n, bound))
        return super().number(entropy, counter, n, bound) if value is None else value


class Script(Value, frozen=True):
    """The seats fill in order, with no named first seat; then each choice is one entry."""

    seats: int
    draws: tuple[Draw, ...]
    choices: tuple[Choice, ...]
    options: OptionsText = UNSET

    def perform(self, game: AnyGame, edition: Edition | None = None) -> LocalMatch:
        seed = InjectedSeed(bytes(SEED_BYTES), self.draws)
        local = LocalMatch(game, self.seats, seed, edition, options=self.options).fill()
        for choice in self.choices:
            choice.make(local)
        return local


def random_choice(match: Match, rng: Random) -> Choice:
    """Picks a kind of move first, so that a rare kind is tried as often as a common one."""
    require(match.version < MOST_ENTRIES, f"the match has not ended in {MOST_ENTRIES} entries")
    seat = rng.choice(match.outline.waits).seat
    moves = match.legal_moves(seat)
    require(moves, f"seat {seat} is awaited, but has no legal move")
    kind = rng.choice(list(dict.fromkeys(map(type, moves))))
    move = rng.choice([move for move in moves if type(move) is kind])
    with_words = move.text_use is TextUse.REQUIRED or (
        move.text_use is TextUse.OPTIONAL and rng.random() < 0.5
    )
    return Choice(seat, move.notation, f"words {match.version}" if with_words else None)
