"""Glamour behind the interface that every game has."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from random import Random
from typing import cast

from domain.game.audience import Viewer
from domain.game.interface import Fault, Game, Objection
from domain.game.vocabulary import Character, Effect, Move, Table
from domain.games.glamour import bot, choices, faults, folding, rules
from domain.games.glamour.edition import MAX_SEATS, GlamourEdition, summary
from domain.games.glamour.effects import EFFECTS
from domain.games.glamour.moves import MOVES
from domain.games.glamour.options import GlamourOptions
from domain.games.glamour.state import GlamourSetup, Stage, State, initial_state
from domain.games.glamour.table import GlamourTable, table


class Glamour(Game[GlamourEdition, State]):
    id = "glamour"
    name = "Glamour"
    prefix = "Glamour"
    rule_ids = tuple(f"GL-{number}" for number in range(1, 16))
    min_seats = 2
    max_seats = MAX_SEATS
    characters = (
        Character("cinderella", "Cinderella"),
        Character("rapunzel", "Rapunzel"),
        Character("sleeping-beauty", "Sleeping Beauty"),
        Character("snow-white", "Snow White"),
    )
    edition_type = GlamourEdition
    standard_edition_file = files("domain.games.glamour") / "standard.json"
    state_type = State
    table_type = GlamourTable
    table_is_public = True
    move_types = MOVES
    effect_types = EFFECTS
    options_type = GlamourOptions

    def initial_state(self, setup: GlamourSetup) -> State:
        return initial_state(setup)

    def begin(self, turn: rules.GlamourTurn) -> None:
        rules.set_up(turn)

    def awaited(self, state: State) -> Sequence[int]:
        return () if state.stage is Stage.OVER else (state.seat,)

    def legal_moves(self, setup: GlamourSetup, state: State, seat: int) -> Sequence[Move]:
        return choices.legal_moves(setup.edition, state)

    def objection(self, setup: GlamourSetup, state: State, seat: int, notation: str) -> Objection:
        return choices.objection(setup, state, seat, notation)

    def play(self, turn: rules.GlamourTurn, seat: int, move: Move) -> None:
        rules.play(turn, move)

    def apply(self, setup: GlamourSetup, state: State, effect: Effect) -> State:
        return folding.apply(state, effect)

    def table(self, setup: GlamourSetup, state: State, viewer: Viewer) -> Table:
        return table(setup, state)

    def scores(self, setup: GlamourSetup, state: State) -> Sequence[int]:
        return [princess.points for princess in state.princesses]

    def bot_move(
        self, setup: GlamourSetup, seat: int, table: Table, moves: Sequence[Move], rng: Random
    ) -> Move:
        return bot.choose(setup.edition.board, seat, cast(GlamourTable, table), moves, rng)

    def edition_faults(self, edition: GlamourEdition) -> Iterable[Fault]:
        return faults.edition_faults(edition)

    def edition_summary(self, edition: GlamourEdition) -> Iterable[str]:
        return summary(edition)
