"""A match written down as its draws and moves, so that it can be played again anywhere."""

from collections.abc import Iterable, Sequence
from random import Random

from msgspec import UNSET

from domain.game.chance import SEED_BYTES, Counter, Draw, Seed
from domain.game.interface import AnyGame
from domain.game.open_moves import read_open_move
from domain.game.options import OptionsText
from domain.game.vocabulary import Edition, Move, TextUse
from domain.match.aggregate import Match, Step
from domain.testing.conformance.failure import require
from domain.testing.local_match import LocalMatch
from domain.values import Value

MOST_ENTRIES = 10_000
_TRIES_AT_AN_OPEN_MOVE = 20
_SHARE_OF_OPTIONAL_MOVES = 0.1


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


def open_moves(match: Match, seat: int, rng: Random) -> list[Move]:
    """Some of a seat's open moves, found by changing and adding words in its listed ones."""
    if not match.open_move_prompt(seat):
        return []
    listed, known = match.legal_moves(seat), sorted(match.game.open_words)
    found = []
    for _ in range(_TRIES_AT_AN_OPEN_MOVE):
        words = rng.choice(listed).notation.split(" ")
        number = str(rng.randrange(-1, 10 ** rng.choice((1, 1, 2, 2, 3, 9))))
        word = rng.choice(known) if known else number
        place = rng.randrange(len(words) + 1)
        changed = [*words[:place], rng.choice((number, word)), *words[place + 1 :]]
        for notation in (" ".join(changed), f"{word} {number}", word):
            found.append(read_open_move(match.game, match.setup, match.state, seat, notation))
    return [move for move in found if move is not None and move not in listed]


def random_choice(match: Match, rng: Random) -> Choice:
    """Picks a kind of move first, so that a rare kind is tried as often as a common one."""
    require(match.version < MOST_ENTRIES, f"the match has not ended in {MOST_ENTRIES} entries")
    optional = [(seat, move) for seat in match.setup.seats for move in match.optional_moves(seat)]
    if optional and rng.random() < _SHARE_OF_OPTIONAL_MOVES:
        seat, move = rng.choice(optional)
        return Choice(seat, move.notation)
    seat = rng.choice(match.outline.waits).seat
    moves = match.legal_moves(seat)
    require(moves, f"seat {seat} is awaited, but has no legal move")
    moves = [*moves, *open_moves(match, seat, rng)]
    kind = rng.choice(list(dict.fromkeys(map(type, moves))))
    move = rng.choice([move for move in moves if type(move) is kind])
    with_words = move.text_use is TextUse.REQUIRED or (
        move.text_use is TextUse.OPTIONAL and rng.random() < 0.5
    )
    return Choice(seat, move.notation, f"words {match.version}" if with_words else None)
