"""Where a match stands, and what each effect changes."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from msgspec.structs import replace

from domain.game.vocabulary import Effect
from domain.games.friends_forever import effects as fx
from domain.games.friends_forever.edition import GameSetup
from domain.games.friends_forever.pieces import COLOURS, Colour, Princess
from domain.values import Value

Gems = tuple[int, ...]
"""How many of each colour, in the order of `COLOURS`."""

_SLOT = {colour: slot for slot, colour in enumerate(COLOURS)}


class Stage(StrEnum):
    """What the turn waits for. GIVE follows a Foe card, and the next three are a trade's steps."""

    SPIN = "SPIN"
    GIVE = "GIVE"
    CHOOSE_PARTNER = "CHOOSE_PARTNER"
    LANDER_OFFERS = "LANDER_OFFERS"
    PARTNER_OFFERS = "PARTNER_OFFERS"
    OVER = "OVER"


class State(Value, frozen=True):
    """`deck` lists the cards not yet drawn by number. It has no order to hide (FF-16)."""

    spaces: tuple[int, ...]
    boxes: tuple[Gems, ...]
    castle: Gems
    deck: tuple[int, ...]
    round: int = 0
    first_seat: int = 0
    mover: int = 0
    stage: Stage = Stage.SPIN
    owed: int = 0
    advice: Princess | None = None
    partner: int | None = None
    offered: Colour | None = None

    @property
    def chooser(self) -> int:
        """Whose choice the turn waits for."""
        if self.stage is Stage.PARTNER_OFFERS and self.partner is not None:
            return self.partner
        return self.mover

    def gems_of(self, seat: int, colour: Colour) -> int:
        return self.boxes[seat][_SLOT[colour]]

    def colours_held(self, seat: int) -> list[Colour]:
        return [colour for colour, held in zip(COLOURS, self.boxes[seat], strict=True) if held]


def initial_state(setup: GameSetup) -> State:
    """All on START with an empty box (FF-1)."""
    seats = len(setup.seats)
    return State(
        spaces=(0,) * seats,
        boxes=((0,) * len(COLOURS),) * seats,
        castle=(setup.edition.gems_per_colour,) * len(COLOURS),
        deck=setup.edition.full_deck,
    )


def apply(setup: GameSetup, state: State, effect: Effect) -> State:
    return _CHANGES[type(effect)](setup, state, effect)


def _nothing(setup: GameSetup, state: State, effect: Effect) -> State:
    return state


def _turn_began(setup: GameSetup, state: State, effect: fx.TurnBegan) -> State:
    first_seat = state.first_seat if state.round else effect.seat
    return replace(state, mover=effect.seat, round=effect.round, first_seat=first_seat)


def _moved(setup: GameSetup, state: State, effect: fx.PrincessMoved | fx.PrincessSummoned) -> State:
    spaces = list(state.spaces)
    spaces[effect.seat] = effect.space
    return replace(state, spaces=tuple(spaces))


def _gem_drawn(setup: GameSetup, state: State, effect: fx.GemDrawn) -> State:
    boxes = list(state.boxes)
    boxes[effect.seat] = _plus(boxes[effect.seat], effect.gem_colour, 1)
    return replace(state, boxes=tuple(boxes), castle=_plus(state.castle, effect.gem_colour, -1))


def _reshuffled(setup: GameSetup, state: State, effect: fx.DeckReshuffled) -> State:
    return replace(state, deck=setup.edition.full_deck)


def _friend_drawn(setup: GameSetup, state: State, effect: fx.FriendDrawn) -> State:
    return replace(state, deck=_without(state.deck, effect.friend_index))


def _foe_drawn(setup: GameSetup, state: State, effect: fx.FoeDrawn) -> State:
    deck = _without(state.deck, len(setup.edition.friend_cards) + effect.foe_index)
    stage = Stage.GIVE if effect.count else Stage.SPIN
    return replace(state, deck=deck, owed=effect.count, stage=stage)


def _advice_spun(setup: GameSetup, state: State, effect: fx.AdviceSpun) -> State:
    return replace(state, advice=effect.princess)


def _gem_given(setup: GameSetup, state: State, effect: fx.GemGiven) -> State:
    boxes = _handed(state.boxes, effect.seat, effect.to_seat, effect.gem_colour)
    owed = state.owed - 1
    stage = Stage.GIVE if owed else Stage.SPIN
    return replace(state, boxes=boxes, owed=owed, stage=stage, advice=None)


def _trade_opened(setup: GameSetup, state: State, effect: fx.TradeOpened) -> State:
    return replace(state, stage=Stage.CHOOSE_PARTNER)


def _partner_chosen(setup: GameSetup, state: State, effect: fx.PartnerChosen) -> State:
    return replace(state, stage=Stage.LANDER_OFFERS, partner=effect.to_seat)


def _gem_offered(setup: GameSetup, state: State, effect: fx.GemOffered) -> State:
    return replace(state, stage=Stage.PARTNER_OFFERS, offered=effect.gem_colour)


def _gems_traded(setup: GameSetup, state: State, effect: fx.GemsTraded) -> State:
    boxes = _handed(state.boxes, effect.seat, effect.to_seat, effect.gem_given)
    boxes = _handed(boxes, effect.to_seat, effect.seat, effect.gem_received)
    return replace(state, boxes=boxes, stage=Stage.SPIN, partner=None, offered=None)


def _game_ended(setup: GameSetup, state: State, effect: fx.GameEnded) -> State:
    return replace(state, stage=Stage.OVER)


def _plus(gems: Gems, colour: Colour, change: int) -> Gems:
    counts = list(gems)
    counts[_SLOT[colour]] += change
    return tuple(counts)


def _handed(boxes: tuple[Gems, ...], giver: int, taker: int, colour: Colour) -> tuple[Gems, ...]:
    after = list(boxes)
    after[giver] = _plus(after[giver], colour, -1)
    after[taker] = _plus(after[taker], colour, 1)
    return tuple(after)


def _without(deck: tuple[int, ...], card: int) -> tuple[int, ...]:
    at = deck.index(card)
    return deck[:at] + deck[at + 1 :]


_CHANGES: dict[type[Effect], Callable[[GameSetup, State, Any], State]] = {
    fx.TurnBegan: _turn_began,
    fx.NumberSpun: _nothing,
    fx.PrincessMoved: _moved,
    fx.PrincessSpun: _nothing,
    fx.PrincessSummoned: _moved,
    fx.GemDrawn: _gem_drawn,
    fx.CastleRanShort: _nothing,
    fx.DeckReshuffled: _reshuffled,
    fx.FriendDrawn: _friend_drawn,
    fx.FoeDrawn: _foe_drawn,
    fx.AdviceSpun: _advice_spun,
    fx.GemGiven: _gem_given,
    fx.TradeSkipped: _nothing,
    fx.TradeOpened: _trade_opened,
    fx.PartnerChosen: _partner_chosen,
    fx.GemOffered: _gem_offered,
    fx.GemsTraded: _gems_traded,
    fx.GameEnded: _game_ended,
}
