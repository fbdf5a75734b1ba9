"""300 Wishes, as the match sees it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from importlib.resources import files
from random import Random
from typing import cast

from domain.game.audience import Audience, Viewer
from domain.game.interface import Fault, Game, Objection
from domain.game.vocabulary import Character, Effect, Move, Table
from domain.games.wishes import bot, choices, deck_checks, rules
from domain.games.wishes.cards import HAND_SIZE_BY_SEATS, WishesSetup
from domain.games.wishes.edition import GAME_ID, PREFIX, WishesEdition
from domain.games.wishes.effects import EFFECTS
from domain.games.wishes.importing.deck import import_deck
from domain.games.wishes.moves import MOVES
from domain.games.wishes.options import WishesOptions, option_faults
from domain.games.wishes.state import SeatState, WishesState, after
from domain.games.wishes.table import WishesTable, table, unshared_texts
from domain.values.personal_text import PersonalText


class Wishes(Game[WishesEdition, WishesState]):
    id = GAME_ID
    name = "300 Wishes"
    prefix = PREFIX
    rule_ids = tuple(f"WI-{number}" for number in range(1, 12))
    min_seats = min(HAND_SIZE_BY_SEATS)
    max_seats = max(HAND_SIZE_BY_SEATS)
    characters = (
        Character("clover", "Clover"),
        Character("firefly", "Firefly"),
        Character("maple", "Maple"),
        Character("pebble", "Pebble"),
    )
    edition_type = WishesEdition
    standard_edition_file = files("domain.games.wishes") / "standard.json"
    state_type = WishesState
    table_type = WishesTable
    move_types = MOVES
    effect_types = EFFECTS
    options_type = WishesOptions

    def initial_state(self, setup: WishesSetup) -> WishesState:
        return WishesState(seats=(SeatState(),) * len(setup.seats))

    def begin(self, turn: rules.WishesTurn) -> None:
        rules.begin(turn)

    def awaited(self, state: WishesState) -> Sequence[int]:
        return state.awaited

    def legal_moves(self, setup: WishesSetup, state: WishesState, seat: int) -> Sequence[Move]:
        return choices.legal_moves(state, seat)

    def objection(
        self, setup: WishesSetup, state: WishesState, seat: int, notation: str
    ) -> Objection:
        return choices.objection(state, seat, notation)

    def play(self, turn: rules.WishesTurn, seat: int, move: Move) -> None:
        rules.play(turn, seat, move)

    def apply(self, setup: WishesSetup, state: WishesState, effect: Effect) -> WishesState:
        return after(state, effect)

    def table(self, setup: WishesSetup, state: WishesState, viewer: Viewer) -> WishesTable:
        return table(setup, state, viewer)

    def scores(self, setup: WishesSetup, state: WishesState) -> Sequence[int]:
        return [seat.score for seat in state.seats]

    def option_faults(
        self, edition: WishesEdition, seats: int, options: WishesOptions
    ) -> Iterable[Fault]:
        return option_faults(edition, seats, options)

    def decision(self, state: WishesState) -> Hashable:
        return state.round, state.stage

    def private_texts(self, state: WishesState) -> Mapping[PersonalText, Audience]:
        return unshared_texts(state)

    def bot_move(
        self, setup: WishesSetup, seat: int, table: Table, moves: Sequence[Move], rng: Random
    ) -> Move:
        return bot.bot_move(seat, cast(WishesTable, table), moves, rng)

    def edition_faults(self, edition: WishesEdition) -> Iterable[Fault]:
        return deck_checks.edition_faults(edition)

    def edition_summary(self, edition: WishesEdition) -> Iterable[str]:
        return deck_checks.summary(edition)

    def import_edition(self, file_name: str, content: bytes) -> WishesEdition | None:
        imported = import_deck(file_name, content)
        return imported.deck if imported else None

    def import_remarks(self, file_name: str, content: bytes) -> Sequence[str]:
        imported = import_deck(file_name, content)
        return imported.remarks if imported else ()
