"""Friends Forever behind the interface that all games share."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from random import Random
from typing import cast

from domain.game.audience import Viewer
from domain.game.interface import Fault, Game, Objection
from domain.game.vocabulary import Effect, Move, Table
from domain.games.friends_forever import choices, edition_checks, rules
from domain.games.friends_forever.bot import bot_move
from domain.games.friends_forever.edition import FriendsForeverEdition, GameSetup
from domain.games.friends_forever.effects import EFFECT_TYPES
from domain.games.friends_forever.moves import MOVE_TYPES
from domain.games.friends_forever.pieces import CHARACTERS, PREFIX
from domain.games.friends_forever.state import Stage, State, apply, initial_state
from domain.games.friends_forever.table import FriendsForeverTable, table


class FriendsForever(Game[FriendsForeverEdition, State]):
    id = "friends-forever"
    name = "Friends Forever"
    prefix = PREFIX
    rule_ids = tuple(f"FF-{number}" for number in range(1, 17))
    min_seats = 2
    max_seats = 4
    characters = CHARACTERS
    edition_type = FriendsForeverEdition
    standard_edition_file = files(__package__) / "standard.json"
    state_type = State
    table_type = FriendsForeverTable
    table_is_public = True
    move_types = MOVE_TYPES
    effect_types = EFFECT_TYPES

    def initial_state(self, setup: GameSetup) -> State:
        return initial_state(setup)

    def begin(self, turn: rules.GameTurn) -> None:
        rules.begin(turn)

    def awaited(self, state: State) -> Sequence[int]:
        return () if state.stage is Stage.OVER else (state.chooser,)

    def legal_moves(self, setup: GameSetup, state: State, seat: int) -> Sequence[Move]:
        return choices.legal_moves(setup, state)

    def objection(self, setup: GameSetup, state: State, seat: int, notation: str) -> Objection:
        return choices.objection(setup, state, seat, notation)

    def play(self, turn: rules.GameTurn, seat: int, move: Move) -> None:
        rules.play(turn, move)

    def apply(self, setup: GameSetup, state: State, effect: Effect) -> State:
        return apply(setup, state, effect)

    def table(self, setup: GameSetup, state: State, viewer: Viewer) -> Table:
        return table(setup, state)

    def scores(self, setup: GameSetup, state: State) -> Sequence[int]:
        return [sum(box) for box in state.boxes]

    def places(self, setup: GameSetup, state: State, seats: Sequence[int]) -> Mapping[int, int]:
        return rules.places(setup, state, seats)

    def bot_move(
        self, setup: GameSetup, seat: int, table: Table, moves: Sequence[Move], rng: Random
    ) -> Move:
        return bot_move(setup, seat, cast(FriendsForeverTable, table), moves, rng)

    def edition_faults(self, edition: FriendsForeverEdition) -> Iterable[Fault]:
        return edition_checks.faults(edition)

    def edition_summary(self, edition: FriendsForeverEdition) -> Iterable[str]:
        return edition_checks.summary(edition)
