"""What everyone sees: all but the cards under each pile's top (GL-15)."""

from typing import Annotated

from domain.game.vocabulary import Table, prefixed
from domain.games.glamour.effects import Seat, counted
from domain.games.glamour.items import Item, ItemType
from domain.games.glamour.state import Ending, GlamourSetup, Stage, State, cards, trends
from domain.values import Value, doc


class Wardrobe(Value, frozen=True):
    """One princess: where she stands, her score and her cards."""

    seat: Seat
    space: Annotated[int, doc("The space that she stands on.")]
    points: Annotated[int, doc("Her glamour points.")]
    outfit: Annotated[tuple[Item, ...], doc("What she wears: make-up, dress, shoes, accessory.")]
    hand: Annotated[tuple[Item, ...], doc("Her other cards, the one held longest first.")]


class Pile(Value, frozen=True):
    """The face-up cards at one fashion castle."""

    item_type: Annotated[ItemType, doc("The type of its cards.")]
    space: Annotated[int, doc("The castle's space.")]
    trend: Annotated[Item | None, doc("The top card; null if the pile is empty.")]
    count: Annotated[int, doc("How many cards it holds, the top one included.")]


class GlamourTable(Table, frozen=True, kw_only=True, tag=prefixed("Glamour")):
    """A game of Glamour. It looks the same to every seat and to spectators."""

    round: Annotated[int, doc("The round, counted from 1.")]
    seat: Annotated[int, doc("Whose turn it is, or was when the game ended.")]
    first_seat: Annotated[int, doc("The seat that opens every round.")]
    glamour_stage: Annotated[Stage, doc("What `seat` has to decide.")]
    steps: Annotated[int, doc("The steps that she has left at a fork; otherwise 0.")]
    item_types_swapped: Annotated[tuple[ItemType, ...], doc("What she has swapped this turn.")]
    last_round_cause: Annotated[Ending | None, doc("Why this round is the last; null if it isn't.")]
    wardrobes: Annotated[tuple[Wardrobe, ...], doc("One for each seat, in seat order.")]
    piles: Annotated[tuple[Pile, ...], doc("Make-up, dress, shoes and accessory, in this order.")]


def table(setup: GlamourSetup, state: State) -> GlamourTable:
    edition = setup.edition
    wardrobes = (
        Wardrobe(seat, her.space, her.points, cards(edition, her.outfit), cards(edition, her.hand))
        for seat, her in enumerate(state.princesses)
    )
    piles = (
        Pile(item_type, space, trend, len(pile.beneath) + (trend is not None))
        for (item_type, space), trend, pile in zip(
            edition.board.castles.items(), trends(edition, state), state.piles, strict=True
        )
    )
    return GlamourTable(
        summary=_summary(setup, state),
        round=state.round,
        seat=state.seat,
        first_seat=state.first_seat,
        glamour_stage=state.stage,
        steps=state.steps_left,
        item_types_swapped=state.swapped,
        last_round_cause=state.ending,
        wardrobes=tuple(wardrobes),
        piles=tuple(piles),
    )


def _summary(setup: GlamourSetup, state: State) -> str:
    if state.stage is Stage.OVER:
        best = counted(max(princess.points for princess in state.princesses), "point")
        return f"The game ended after round {state.round}, with a best score of {best}."
    task = {
        Stage.DRESSING: "may swap cards, and then rolls",
        Stage.AT_FORK: f"picks a road, with {counted(state.steps_left, 'step')} to go",
        Stage.CHOOSING_CASTLE: "picks a fashion castle",
    }[state.stage]
    last = ", the last" if state.ending else ""
    return f"Round {state.round}{last}: {setup.name(state.seat)} {task}."
