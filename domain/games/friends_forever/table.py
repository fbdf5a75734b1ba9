"""The table, which is the same for every viewer: boxes are open (FF-16)."""

from typing import Annotated

from domain.game.vocabulary import Table, prefixed
from domain.games.friends_forever.choices import trading_with
from domain.games.friends_forever.edition import GameSetup
from domain.games.friends_forever.pieces import PREFIX, Colour, Princess, counted, princess_of
from domain.games.friends_forever.state import Stage, State
from domain.values import Value, doc


class Box(Value, frozen=True):
    """One seat's princess, where she stands, and the gems in her box."""

    seat: Annotated[int, doc("Whose box it is.")]
    princess: Annotated[Princess, doc("The princess that the seat plays.")]
    space: Annotated[int, doc("The index in the track of the space that she is on.")]
    gem_count: Annotated[int, doc("All her gems, which is her score.")]
    blue: Annotated[int, doc("Her gems of Cinderella's colour.")]
    yellow: Annotated[int, doc("Her gems of Belle's colour.")]
    green: Annotated[int, doc("Her gems of Ariel's colour.")]
    purple: Annotated[int, doc("Her gems of Tiana's colour.")]


class FriendsForeverTable(Table, frozen=True, kw_only=True, tag=prefixed(PREFIX)):
    """Where a match of Friends Forever stands."""

    round: Annotated[int, doc("The round, from 1.")]
    turn_seat: Annotated[int, doc("Whose turn it is, or was last. A trade may await her partner.")]
    turn_stage: Annotated[Stage, doc("What the turn waits for.")]
    boxes: Annotated[tuple[Box, ...], doc("One for each seat, in seat order.")]
    gems_in_castle: Annotated[int, doc("How many gems are left to draw.")]
    cards_in_deck: Annotated[int, doc("How many cards are left before the next shuffle.")]
    gems_owed: Annotated[int, doc("How many gems a Foe still demands.")]
    gem_advice: Annotated[Princess | None, doc("Whom the spinner named for the next gem owed.")]
    trade_partner: Annotated[int | None, doc("The lander's partner in the trade under way.")]
    gem_offered: Annotated[Colour | None, doc("The gem that the lander gives in that trade.")]


def table(setup: GameSetup, state: State) -> FriendsForeverTable:
    boxes = [
        Box(seat, princess_of(setup, seat), state.spaces[seat], sum(gems), *gems)
        for seat, gems in enumerate(state.boxes)
    ]
    return FriendsForeverTable(
        summary=_summary(setup, state),
        round=state.round,
        turn_seat=state.mover,
        turn_stage=state.stage,
        boxes=tuple(boxes),
        gems_in_castle=sum(state.castle),
        cards_in_deck=len(state.deck),
        gems_owed=state.owed,
        gem_advice=state.advice,
        trade_partner=state.partner,
        gem_offered=state.offered,
    )


def _summary(setup: GameSetup, state: State) -> str:
    chooser = setup.name(state.chooser)
    match state.stage:
        case Stage.SPIN:
            return f"Round {state.round}: it is {chooser}'s turn to spin."
        case Stage.GIVE:
            return f"{chooser} met a Foe and has {counted(state.owed, 'gem')} to give away."
        case Stage.CHOOSE_PARTNER:
            return f"{chooser} is choosing whom to trade with."
        case Stage.LANDER_OFFERS | Stage.PARTNER_OFFERS:
            return f"{chooser} is choosing a gem to trade to {setup.name(trading_with(state))}."
        case Stage.OVER:
            return f"{chooser} reached the castle in round {state.round}, and the game is over."
