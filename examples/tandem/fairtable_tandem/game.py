"""Tandem's rules."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from random import Random
from typing import TypeVar

import fairtable as ft
from fairtable_tandem.pieces import (
    Card,
    Dealt,
    Laid,
    Lay,
    LeadGiven,
    State,
    Suit,
    TandemEdition,
    TandemOptions,
    TandemTable,
    TrickTaken,
)

T = TypeVar("T")
Setup = ft.Setup[TandemEdition]
Turn = ft.Turn[TandemEdition, State]

SEATS = 4


class Tandem(ft.Game[TandemEdition, State]):
    id = "tandem"
    name = "Tandem"
    prefix = "Tandem"
    rule_ids = ("TA-1", "TA-2", "TA-3", "TA-4", "TA-5")
    min_seats = SEATS
    max_seats = SEATS
    characters = tuple(ft.Character(name.lower(), name) for name in ("Fox", "Hare", "Owl", "Wren"))
    edition_type = TandemEdition
    standard_edition_file = files("fairtable_tandem") / "standard.json"
    drawing_folder = files("fairtable_tandem") / "drawing"
    options_type = TandemOptions
    state_type = State
    table_type = TandemTable
    move_types = (Lay,)
    effect_types = (Dealt, LeadGiven, Laid, TrickTaken)

    def teams_for(self, seats: int, options: TandemOptions) -> list[tuple[int, int]]:
        return [(0, 2), (1, 3)]

    def initial_state(self, setup: Setup) -> State:
        return State(hands=((),) * SEATS, tricks_by_team=(0, 0))

    def begin(self, turn: Turn) -> None:
        deal(turn)
        turn.emit(LeadGiven(turn.first_seat(), rule="TA-3"))

    def awaited(self, state: State) -> list[int]:
        return [] if state.leader is None else [(state.leader + len(state.trick)) % SEATS]

    def legal_moves(self, setup: Setup, state: State, seat: int) -> list[Lay]:
        hand = state.hands[seat]
        following = [card for card in hand if state.trick and card.suit is state.trick[0].suit]
        return [Lay(card) for card in following or hand]

    def objection(self, setup: Setup, state: State, seat: int, notation: str) -> ft.Objection:
        return ft.Objection(
            "TA-3", "In your turn, play a card of yours, following suit if you can."
        )

    def play(self, turn: Turn, seat: int, move: ft.Move) -> None:
        assert isinstance(move, Lay)
        turn.emit(Laid(seat, move.card, rule="TA-3"))
        if len(turn.state.trick) == SEATS:
            end_trick(turn, last=seat)

    def apply(self, setup: Setup, state: State, effect: ft.Effect) -> State:
        match effect:
            case Dealt(seat, cards):
                return ft.replace(state, hands=changed(state.hands, seat, cards))
            case LeadGiven(seat):
                return ft.replace(state, leader=seat)
            case Laid(seat, card):
                hand = tuple(held for held in state.hands[seat] if held != card)
                hands = changed(state.hands, seat, hand)
                return ft.replace(state, hands=hands, trick=(*state.trick, card))
            case TrickTaken(seat):
                tricks = tuple(
                    taken + (team == setup.team_of(seat))
                    for team, taken in enumerate(state.tricks_by_team)
                )
                return ft.replace(state, tricks_by_team=tricks, leader=None, trick=())
        return state

    def table(self, setup: Setup, state: State, viewer: ft.Viewer) -> TandemTable:
        hands = (hand if viewer.sees_secrets_of(s) else None for s, hand in enumerate(state.hands))
        one, other = state.tricks_by_team
        summary = f"The tricks stand at {one} to {other}, and {setup.options.target} win."
        return TandemTable(tuple(hands), state.trick, summary=summary)

    def scores(self, setup: Setup, state: State) -> list[int]:
        return [state.tricks_by_team[seat % 2] for seat in setup.seats]

    def bot_move(
        self, setup: Setup, seat: int, table: ft.Table, moves: Sequence[ft.Move], rng: Random
    ) -> ft.Move:
        """Plays its highest card if that would lead the trick, and else its lowest."""
        assert isinstance(table, TandemTable)
        cards = sorted((m.card for m in moves if isinstance(m, Lay)), key=lambda card: card.rank)
        return Lay(cards[-1] if best_of((*table.trick, cards[-1])) == cards[-1] else cards[0])

    def edition_faults(self, edition: TandemEdition) -> Iterator[ft.Fault]:
        if not 1 <= edition.ranks <= 13:
            yield ft.Fault("ranks", "A suit has 1 to 13 cards.")
        elif not 1 <= edition.hand_size <= edition.ranks:
            yield ft.Fault("handSize", f"This deck gives hands of 1 to {edition.ranks} cards.")


def deal(turn: Turn) -> None:
    deck = [Card(suit, rank) for suit in Suit for rank in range(1, turn.edition.ranks + 1)]
    for seat in turn.setup.seats:
        hand: list[Card] = []
        while len(hand) < turn.edition.hand_size:
            hand.append(turn.pick(deck))
            deck.remove(hand[-1])
        turn.emit(Dealt(seat, tuple(sorted(hand)), rule="TA-2"))


def end_trick(turn: Turn, last: int) -> None:
    trick = turn.state.trick
    taker = (last + 1 + trick.index(best_of(trick))) % SEATS
    turn.emit(TrickTaken(taker, rule="TA-4"))
    if max(turn.state.tricks_by_team) < turn.setup.options.target:
        if not turn.state.hands[taker]:
            deal(turn)
        turn.emit(LeadGiven(taker, rule="TA-4"))


def best_of(trick: Sequence[Card]) -> Card:
    return max(card for card in trick if card.suit is trick[0].suit)


def changed(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
