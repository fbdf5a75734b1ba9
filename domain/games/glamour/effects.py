"""What can happen. Every effect is public: a card is named only once it lies face up (GL-15)."""

from typing import Annotated

from domain.game.audience import EVERYONE, Audience
from domain.game.vocabulary import Effect, Luck, prefixed
from domain.games.glamour.board import DIE
from domain.games.glamour.items import Item, ItemType
from domain.games.glamour.state import Ending, GlamourSetup
from domain.values import doc

Seat = Annotated[int, doc("The seat concerned, counted from 0.")]
PileType = Annotated[ItemType, doc("The type of the pile's cards.")]
Cause = Annotated[Ending, doc("What made this round the last.")]

_BECAUSE = {
    Ending.POINTS: "a princess has reached the goal",
    Ending.EMPTY_PILE: "a pile is empty",
    Ending.ROUND_LIMIT: "the round limit is reached",
}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


class GlamourEffect(Effect, frozen=True, tag=prefixed("Glamour")):
    """Something that happened in Glamour."""

    def audience(self) -> Audience:
        return EVERYONE


class ItemDealt(GlamourEffect, frozen=True):
    """A princess got a card of her first outfit."""

    seat: Seat
    item: Annotated[Item, doc("The card, which she wears.")]

    def describe(self, setup: GlamourSetup) -> str:
        return f"{setup.name(self.seat)} starts out in {self.item.phrase}."


class TrendSet(GlamourEffect, frozen=True):
    """A pile has a new top card."""

    item: Annotated[Item, doc("The top card, whose colour is now in fashion for its type.")]

    def describe(self, setup: GlamourSetup) -> str:
        return f"Now in fashion: {self.item.phrase}."


class FirstSeatChosen(GlamourEffect, frozen=True):
    """The seat that opens every round was drawn, or named by the host."""

    seat: Seat

    def describe(self, setup: GlamourSetup) -> str:
        return f"{setup.name(self.seat)} goes first."


class TurnBegan(GlamourEffect, frozen=True):
    """A seat may swap cards, and then rolls."""

    seat: Seat
    round: Annotated[int, doc("The round, counted from 1.")]

    def describe(self, setup: GlamourSetup) -> str:
        return f"Round {self.round}: it is {setup.name(self.seat)}'s turn."


class ItemWorn(GlamourEffect, frozen=True):
    """A princess swapped a worn card for one from her hand."""

    seat: Seat
    item: Annotated[Item, doc("The card that she put on.")]
    item_taken_off: Annotated[Item, doc("The card that went to her hand.")]

    def describe(self, setup: GlamourSetup) -> str:
        name = setup.name(self.seat)
        return f"{name} swaps {self.item_taken_off.phrase} for {self.item.phrase}."


class DieRolled(GlamourEffect, frozen=True):
    """The die was rolled, to open a turn or on a dice space."""

    seat: Seat
    steps: Annotated[int, doc("What the die shows.")]

    def describe(self, setup: GlamourSetup) -> str:
        return f"{setup.name(self.seat)} rolls a {self.steps}."

    def as_luck(self, setup: GlamourSetup) -> Luck:
        return Luck(self.seat, "the die", self.steps, DIE)


class Walked(GlamourEffect, frozen=True):
    """A princess walked as far as a fork, a fashion castle, the ball, or her last step."""

    seat: Seat
    space: Annotated[int, doc("Where she is now.")]
    route: Annotated[tuple[int, ...], doc("The spaces that she entered, in order, up to `space`.")]

    def describe(self, setup: GlamourSetup) -> str:
        goal = setup.edition.board.spaces[self.space].phrase
        return f"{setup.name(self.seat)} walks {counted(len(self.route), 'step')} to {goal}."


class ForkReached(GlamourEffect, frozen=True):
    """A princess with steps left has to choose a road."""

    seat: Seat
    steps: Annotated[int, doc("The steps that she has left.")]

    def describe(self, setup: GlamourSetup) -> str:
        return f"{setup.name(self.seat)} is at a fork, with {counted(self.steps, 'step')} to go."


class PushedOn(GlamourEffect, frozen=True):
    """A princess would have stopped where another stands, and so has one more step to take."""

    seat: Seat

    def describe(self, setup: GlamourSetup) -> str:
        return f"The space is taken, so {setup.name(self.seat)} goes one step further."


class StepsGained(GlamourEffect, frozen=True):
    """A princess stopped on a +2 space."""

    seat: Seat
    steps: Annotated[int, doc("The steps that she now has to take.")]

    def describe(self, setup: GlamourSetup) -> str:
        return f"{setup.name(self.seat)} hurries {counted(self.steps, 'step')} further."


class CastlesOffered(GlamourEffect, frozen=True):
    """A princess stopped on a castle space, and has to choose a fashion castle."""

    seat: Seat

    def describe(self, setup: GlamourSetup) -> str:
        return f"{setup.name(self.seat)} is invited to a fashion castle of her choice."


class Transported(GlamourEffect, frozen=True):
    """A castle space or a royal carriage put a princess somewhere else."""

    seat: Seat
    space: Annotated[int, doc("Where she is now: a fashion castle or the ball.")]

    def describe(self, setup: GlamourSetup) -> str:
        goal = setup.edition.board.spaces[self.space].phrase
        return f"{setup.name(self.seat)} is whisked away to {goal}."


class ItemTaken(GlamourEffect, frozen=True):
    """A princess took a pile's top card into her hand."""

    seat: Seat
    item: Annotated[Item, doc("The card.")]

    def describe(self, setup: GlamourSetup) -> str:
        return f"{setup.name(self.seat)} takes {self.item.phrase}."


class PileFoundEmpty(GlamourEffect, frozen=True):
    """A princess came to a fashion castle that has no card left."""

    seat: Seat
    item_type: PileType

    def describe(self, setup: GlamourSetup) -> str:
        return f"The {self.item_type.word} castle has nothing left for {setup.name(self.seat)}."


class BallAttended(GlamourEffect, frozen=True):
    """A princess came to the ball, and her outfit was scored."""

    seat: Seat
    points: Annotated[int, doc("The points that this visit earned.")]
    fabulous: Annotated[bool, doc("Whether her four cards were of one colour.")]

    def describe(self, setup: GlamourSetup) -> str:
        manner = "is FABULOUS" if self.fabulous else "dances"
        points = counted(self.points, "point")
        return f"{setup.name(self.seat)} {manner} at the ball, and scores {points}."


class LastRoundCalled(GlamourEffect, frozen=True):
    """The game will end when this round has been played out."""

    last_round_cause: Cause

    def describe(self, setup: GlamourSetup) -> str:
        return f"This round is the last: {_BECAUSE[self.last_round_cause]}."


class GameEnded(GlamourEffect, frozen=True):
    """The last round has been played out."""

    last_round_cause: Cause

    def describe(self, setup: GlamourSetup) -> str:
        return f"The ball is over: {_BECAUSE[self.last_round_cause]}."


EFFECTS: tuple[type[Effect], ...] = (
    ItemDealt,
    TrendSet,
    FirstSeatChosen,
    TurnBegan,
    ItemWorn,
    DieRolled,
    Walked,
    ForkReached,
    PushedOn,
    StepsGained,
    CastlesOffered,
    Transported,
    ItemTaken,
    PileFoundEmpty,
    BallAttended,
    LastRoundCalled,
    GameEnded,
)
