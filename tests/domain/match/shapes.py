"""Two tiny games: a sealed auction with open bids, and a raft on which all win or nobody does."""

from pathlib import Path
from typing import Annotated

import fairtable as ft
from domain.game.catalogue import Catalogue, installed_games
from tests.examples.go import GO

Number = Annotated[int, ft.doc("A number.")]
PURSE = 1_000_000


class State(ft.Value, frozen=True):
    numbers: tuple[int | None, ...]
    """Each seat's bid or stroke, once it has made one."""

    def after(self, seat, number):
        return State((*self.numbers[:seat], number, *self.numbers[seat + 1 :]))

    @property
    def to_come(self):
        return [seat for seat, number in enumerate(self.numbers) if number is None]


class OneNumberEach(ft.Game):
    state_type = State

    def initial_state(self, setup):
        return State((None,) * len(setup.seats))

    def begin(self, turn):
        pass

    def objection(self, setup, state, seat, notation):
        return ft.Objection(self.rule_ids[0], "Each seat has one move.")

    def table(self, setup, state, viewer):
        return self.table_type(summary=f"{len(state.to_come)} are still to move.")

    def scores(self, setup, state):
        return [0 if state.to_come else number for number in state.numbers]


class AuctionEdition(ft.Edition, frozen=True):
    """It has nothing to vary."""


class AuctionOptions(ft.Options, frozen=True):
    """What the host may choose."""

    pairs: Annotated[bool, ft.doc("Whether the seats bid in pairs.")] = False


class AuctionTable(ft.Table, frozen=True, tag=ft.prefixed("Auction")):
    """It shows nothing."""


class Offer(ft.Move, frozen=True, tag=ft.prefixed("Auction")):
    """Bid in secret."""

    coins: Number

    @property
    def notation(self):
        return f"bid {self.coins}"

    def label(self, setup):
        return f"Bid {self.coins}"

    def audience(self, mover):
        return ft.only(mover)


class Offered(ft.Effect, frozen=True, tag=ft.prefixed("Auction")):
    """A seat bid."""

    seat: Number
    coins: Number

    def describe(self, setup):
        return f"{setup.name(self.seat)} bids {self.coins}."

    def audience(self):
        return ft.only(self.seat)


class Auction(OneNumberEach):
    id, name, prefix, rule_ids = "auction", "Auction", "Auction", ("AU-1",)
    min_seats, max_seats = 2, 8
    edition_type, options_type, table_type = AuctionEdition, AuctionOptions, AuctionTable
    standard_edition_file = Path(__file__).with_name("auction.json")
    move_types, effect_types = (Offer,), (Offered,)
    open_words = ("bid",)

    def teams_for(self, seats, options):
        half = seats // 2
        return [(seat, seat + half) for seat in range(half)] if options.pairs else []

    def option_faults(self, edition, seats, options):
        if options.pairs and seats % 2:
            yield ft.Fault("pairs", "Pairs take an even number of seats.")

    def awaited(self, state):
        return state.to_come

    def legal_moves(self, setup, state, seat):
        return [Offer(0), Offer(100)]

    def open_move_prompt(self, setup, state, seat):
        return f"Type “bid” and any amount up to {PURSE}."

    def open_move(self, setup, state, seat, words):
        match words:
            case ["bid", coins] if coins.isdigit() and int(coins) <= PURSE:
                return Offer(int(coins))
        return None

    def play(self, turn, seat, move):
        turn.emit(Offered(seat, move.coins, rule="AU-1"))

    def apply(self, setup, state, effect):
        return state.after(effect.seat, effect.coins)

    def scores(self, setup, state):
        own = super().scores(setup, state)
        pairs = {seat: team for team in setup.teams for seat in team}
        return [sum(own[one] for one in pairs.get(seat, [seat])) for seat in setup.seats]


class RaftEdition(ft.Edition, frozen=True):
    """It has nothing to vary."""


class RaftTable(ft.Table, frozen=True, tag=ft.prefixed("Raft")):
    """It shows nothing."""


class Act(ft.Move, frozen=True, tag=ft.prefixed("Raft")):
    """Paddle by the roll of a die, drift, or cheer while another seat is to move."""

    verb: Annotated[str, ft.doc("Which of them.")]

    @property
    def notation(self):
        return self.verb

    def label(self, setup):
        return self.verb.title()

    def audience(self, mover):
        return ft.EVERYONE


class Acted(ft.Effect, frozen=True, tag=ft.prefixed("Raft")):
    """A seat moved the raft, or only cheered."""

    seat: Number
    lengths: Annotated[int | None, ft.doc("How far the raft went.")]

    def describe(self, setup):
        return f"{setup.name(self.seat)} {'cheers' if self.lengths is None else 'moves the raft'}."

    def audience(self):
        return ft.EVERYONE


class Raft(OneNumberEach):
    id, name, prefix, rule_ids = "raft", "Raft", "Raft", ("RA-1",)
    min_seats, max_seats = 1, 12
    edition_type, table_type, table_is_public = RaftEdition, RaftTable, True
    standard_edition_file = Path(__file__).with_name("raft.json")
    move_types, effect_types = (Act,), (Acted,)

    def teams_for(self, seats, options):
        return [range(seats)]

    def awaited(self, state):
        return state.to_come[:1]

    def legal_moves(self, setup, state, seat):
        return [Act("paddle"), Act("drift")]

    def optional_moves(self, setup, state, seat):
        return [Act("cheer")]

    def play(self, turn, seat, move):
        lengths = turn.pick(range(1, 7)) if move.verb == "paddle" else {"drift": 0}.get(move.verb)
        turn.emit(Acted(seat, lengths, rule="RA-1"))

    def apply(self, setup, state, effect):
        return state if effect.lengths is None else state.after(effect.seat, effect.lengths)

    def places(self, setup, state, seats):
        """The raft gets ashore if it makes a length for each seat."""
        return dict.fromkeys(seats, 1) if sum(state.numbers) >= len(setup.seats) else {}


AUCTION, RAFT = Auction(), Raft()
WITH_SHAPES = Catalogue([*installed_games().every_version, AUCTION, RAFT, GO])
