"""A match played in memory, with the clock and the ids made up: for tests and simulations."""

from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from domain.editions.content import edition_hash, standard_edition
from domain.game.chance import SEED_BYTES, Seed
from domain.game.interface import AnyGame, random_move
from domain.game.vocabulary import Edition, Move, TextUse
from domain.match import commands as cmd
from domain.match.aggregate import Match, Step
from domain.match.chain import Link
from domain.match.deciding import advance, blank_match
from domain.match.entry import Request
from domain.values.personal_text import PersonalText, text_digest

_BEGINNING = datetime(2027, 1, 1, tzinfo=UTC)


def numbered_seed(number: int) -> Seed:
    return Seed(Random(number).randbytes(SEED_BYTES))


def player_in(seat: int) -> str:
    return f"player-{seat}"


class LocalMatch:
    """Opens with only the host seated. `terms` are fields of `CreateMatch`."""

    def __init__(
        self, game: AnyGame, seats: int, seed: Seed, edition: Edition | None = None, **terms: Any
    ) -> None:
        self.seed = seed
        self.now = _BEGINNING
        self.steps: list[Step] = []
        edition = edition or standard_edition(game)
        create = cmd.CreateMatch(game.id, seats, **terms)
        request = Request(create, self.now, player_in(0))
        self.blank = blank_match("local", game, edition, edition_hash(edition), seed, request)
        self.ask(create, player_in(0))

    @property
    def match(self) -> Match:
        return self.steps[-1].match if self.steps else self.blank

    @property
    def links(self) -> list[Link]:
        return [step.entry.link for step in self.steps]

    def ask(self, command: cmd.Command, player: str | None = None) -> Step:
        step = advance(self.match, Request(command, self.now, player), self.seed)
        self.steps.append(step)
        self.now += timedelta(seconds=1)
        return step

    def fill(self) -> "LocalMatch":
        """Seats a player in each free seat."""
        for index, seat in enumerate(self.match.outline.seats):
            if seat.player is None:
                self.ask(cmd.JoinMatch(), player_in(index))
        return self

    def play(self, seat: int, notation: str, text: str | None = None) -> Step:
        salt = str(self.match.version).encode()
        words = None if text is None else PersonalText(text_digest(salt, text))
        return self.ask(cmd.Play(notation, words), player_in(seat))

    def make(self, seat: int, move: Move) -> Step:
        """Plays a listed move, with made-up words if it needs some."""
        return self.play(
            seat, move.notation, "words" if move.text_use is TextUse.REQUIRED else None
        )

    def play_out(self, rng: Random) -> "LocalMatch":
        """Random moves until the end."""
        while waits := self.match.outline.waits:
            seat = rng.choice(waits).seat
            self.make(seat, random_move(self.match.legal_moves(seat), rng))
        return self
