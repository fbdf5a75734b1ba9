"""The data of Go. Nothing in it is secret."""

from typing import Annotated, Any

import fairtable as ft

Seat = Annotated[int, ft.doc("The seat concerned.")]
Point = Annotated[str, ft.doc("A column's letter and a row's number, such as D4.")]


class GoEdition(ft.Edition, frozen=True):
    """How the game is scored."""

    komi: Annotated[int, ft.doc("The points that White gets for going second.")]


class GoOptions(ft.Options, frozen=True):
    """What the host may choose."""

    size: Annotated[int, ft.between(5, 19), ft.doc("The number of lines each way.")] = 19


class GoMove(ft.Move, frozen=True, tag=ft.prefixed("Go")):
    @property
    def notation(self) -> str:
        return type(self).__name__.lower()

    def label(self, setup: ft.Setup[Any]) -> str:
        return (self.__doc__ or "").removesuffix(".")

    def audience(self, mover: int) -> ft.Audience:
        return ft.EVERYONE


class Place(GoMove, frozen=True):
    """Place a stone."""

    point: Point

    @property
    def notation(self) -> str:
        return self.point

    def label(self, setup: ft.Setup[Any]) -> str:
        return f"Play {self.point}"


class Pass(GoMove, frozen=True):
    """Pass."""


class Undo(GoMove, frozen=True):
    """Ask to take it back."""


class Allow(GoMove, frozen=True):
    """Allow the takeback."""


class GoEffect(ft.Effect, frozen=True, tag=ft.prefixed("Go")):
    seat: Seat

    def describe(self, setup: ft.Setup[Any]) -> str:
        return (self.__doc__ or "").replace("A seat", setup.name(self.seat))

    def audience(self) -> ft.Audience:
        return ft.EVERYONE


class Began(GoEffect, frozen=True):
    """A seat plays Black, and begins."""


class Placed(GoEffect, frozen=True):
    """A seat placed a stone."""

    point: Point
    captured: Annotated[tuple[str, ...], ft.doc("The points of the stones that it captured.")]

    def describe(self, setup: ft.Setup[Any]) -> str:
        taking = f", and captures {len(self.captured)}" if self.captured else ""
        return f"{setup.name(self.seat)} plays {self.point}{taking}."


class Passed(GoEffect, frozen=True):
    """A seat passes."""


class Asked(GoEffect, frozen=True):
    """A seat asks to take the last stone back."""


class TakenBack(GoEffect, frozen=True):
    """A seat allows it, and the stone is taken back."""


class GoTable(ft.Table, frozen=True, tag=ft.prefixed("Go")):
    """The board."""

    rows: Annotated[tuple[str, ...], ft.doc("From the top. X is black, O white and . empty.")]
    black_seat: Annotated[int, ft.doc("The seat that plays Black.")]


class State(ft.Value, frozen=True):
    board: str
    earlier: tuple[str, ...] = ()
    """The boards before the last two stones, the latest first. A pass clears them."""
    black: int = 0
    mover: int = 0
    turns: int = 0
    passes: int = 0
    may_ask: bool = False
    is_asked: bool = False
