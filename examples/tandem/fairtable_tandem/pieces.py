"""Tandem's data: its cards, options, move, effects, table and state."""

from enum import StrEnum
from typing import Annotated, Any

import fairtable as ft

Seat = Annotated[int, ft.doc("The seat concerned.")]


class TandemEdition(ft.Edition, frozen=True):
    """The deck, and how much of it is dealt."""

    ranks: Annotated[int, ft.doc("The number of cards in each suit.")]
    hand_size: Annotated[int, ft.doc("The number of cards dealt to each seat.")]


class TandemOptions(ft.Options, frozen=True):
    """What the host may choose."""

    target: Annotated[int, ft.between(1, 20), ft.doc("The tricks that a team needs to win.")] = 5


class Suit(StrEnum):
    """A card's suit."""

    CLUBS = "CLUBS"
    DIAMONDS = "DIAMONDS"
    HEARTS = "HEARTS"
    SPADES = "SPADES"


class Card(ft.Value, frozen=True, order=True):
    """One card."""

    suit: Annotated[Suit, ft.doc("Its suit.")]
    rank: Annotated[int, ft.doc("Its rank, from 1. A higher one beats a lower.")]

    def __str__(self) -> str:
        return f"{self.rank} of {self.suit.lower()}"


class Lay(ft.Move, frozen=True, tag=ft.prefixed("Tandem")):
    """Play a card to the trick."""

    card: Annotated[Card, ft.doc("The card.")]

    @property
    def notation(self) -> str:
        return f"lay {self.card.suit.lower()} {self.card.rank}"

    def label(self, setup: ft.Setup[Any]) -> str:
        return f"Play the {self.card}"

    def audience(self, mover: int) -> ft.Audience:
        return ft.EVERYONE


class Dealt(ft.Effect, frozen=True, tag=ft.prefixed("Tandem")):
    """A seat got a new hand."""

    seat: Seat
    cards: Annotated[tuple[Card, ...], ft.doc("The hand, by suit and rank.")]

    def describe(self, setup: ft.Setup[Any]) -> str:
        return f"{setup.name(self.seat)} is dealt the {', '.join(map(str, self.cards))}."

    def audience(self) -> ft.Audience:
        return ft.only(self.seat)


class OpenEffect(ft.Effect, frozen=True, tag=ft.prefixed("Tandem")):
    seat: Seat

    def audience(self) -> ft.Audience:
        return ft.EVERYONE


class LeadGiven(OpenEffect, frozen=True):
    """A seat is to begin a trick."""

    def describe(self, setup: ft.Setup[Any]) -> str:
        return f"{setup.name(self.seat)} has the lead."


class Laid(OpenEffect, frozen=True):
    """A seat played a card to the trick."""

    card: Annotated[Card, ft.doc("The card.")]

    def describe(self, setup: ft.Setup[Any]) -> str:
        return f"{setup.name(self.seat)} plays the {self.card}."


class TrickTaken(OpenEffect, frozen=True):
    """A seat took the trick for her team."""

    def describe(self, setup: ft.Setup[Any]) -> str:
        return f"{setup.name(self.seat)} takes the trick."


class TandemTable(ft.Table, frozen=True, tag=ft.prefixed("Tandem")):
    """The cards, as one viewer sees them."""

    hands: Annotated[
        tuple[tuple[Card, ...] | None, ...], ft.doc("Each seat's hand; null if it is hidden.")
    ]
    trick: Annotated[tuple[Card, ...], ft.doc("The cards of this trick, the one led first.")]


class State(ft.Value, frozen=True):
    hands: tuple[tuple[Card, ...], ...]
    tricks_by_team: tuple[int, ...]
    leader: int | None = None
    trick: tuple[Card, ...] = ()
