"""From a state and an effect to the next state."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from domain.game.vocabulary import Effect
from domain.games.glamour import effects as fx
from domain.games.glamour.items import SLOT, Item
from domain.games.glamour.state import PileState, Princess, Stage, State

T = TypeVar("T")


def apply(state: State, effect: Effect) -> State:
    return _FOLDS[type(effect)](state, effect)


def _dealt(state: State, effect: fx.ItemDealt) -> State:
    her = state.princesses[effect.seat]
    her = replace(her, outfit=(*her.outfit, effect.item.number))
    piles = _piles_without(state, effect.item, top=None)
    return replace(state, princesses=_with(state.princesses, effect.seat, her), piles=piles)


def _trend_set(state: State, effect: fx.TrendSet) -> State:
    return replace(state, piles=_piles_without(state, effect.item, top=effect.item.number))


def _turn_began(state: State, effect: fx.TurnBegan) -> State:
    return replace(state, seat=effect.seat, round=effect.round, stage=Stage.DRESSING, swapped=())


def _worn(state: State, effect: fx.ItemWorn) -> State:
    her, item = state.princesses[effect.seat], effect.item
    outfit = _with(her.outfit, SLOT[item.item_type], item.number)
    hand = (*_without(her.hand, item.number), effect.item_taken_off.number)
    princesses = _with(state.princesses, effect.seat, Princess(her.space, her.points, outfit, hand))
    return replace(state, princesses=princesses, swapped=(*state.swapped, item.item_type))


def _steps_given(state: State, effect: fx.DieRolled | fx.StepsGained) -> State:
    return replace(state, steps_left=effect.steps)


def _walked(state: State, effect: fx.Walked) -> State:
    return replace(_moved(state, effect), steps_left=state.steps_left - len(effect.route))


def _moved(state: State, effect: fx.Walked | fx.Transported) -> State:
    her = replace(state.princesses[effect.seat], space=effect.space)
    return replace(state, princesses=_with(state.princesses, effect.seat, her))


def _taken(state: State, effect: fx.ItemTaken) -> State:
    her, slot = state.princesses[effect.seat], SLOT[effect.item.item_type]
    her = replace(her, hand=(*her.hand, effect.item.number))
    piles = _with(state.piles, slot, replace(state.piles[slot], top=None))
    return replace(state, princesses=_with(state.princesses, effect.seat, her), piles=piles)


def _scored(state: State, effect: fx.BallAttended) -> State:
    her = state.princesses[effect.seat]
    her = replace(her, points=her.points + effect.points)
    return replace(state, princesses=_with(state.princesses, effect.seat, her))


def _piles_without(state: State, drawn: Item, top: int | None) -> tuple[PileState, ...]:
    slot = SLOT[drawn.item_type]
    pile = PileState(top, _without(state.piles[slot].beneath, drawn.number))
    return _with(state.piles, slot, pile)


def _with(values: tuple[T, ...], index: int, value: T) -> tuple[T, ...]:
    changed = list(values)
    changed[index] = value
    return tuple(changed)


def _without(numbers: tuple[int, ...], number: int) -> tuple[int, ...]:
    index = numbers.index(number)
    return numbers[:index] + numbers[index + 1 :]


# A look-up, because a `match` on this many classes would take much of a replay's time.
_FOLDS: dict[type[Effect], Callable[[State, Any], State]] = {
    fx.ItemDealt: _dealt,
    fx.TrendSet: _trend_set,
    fx.FirstSeatChosen: lambda state, effect: replace(state, first_seat=effect.seat),
    fx.TurnBegan: _turn_began,
    fx.ItemWorn: _worn,
    fx.DieRolled: _steps_given,
    fx.Walked: _walked,
    fx.ForkReached: lambda state, _: replace(state, stage=Stage.AT_FORK),
    fx.PushedOn: lambda state, _: replace(state, steps_left=1),
    fx.StepsGained: _steps_given,
    fx.CastlesOffered: lambda state, _: replace(state, stage=Stage.CHOOSING_CASTLE),
    fx.Transported: _moved,
    fx.ItemTaken: _taken,
    fx.PileFoundEmpty: lambda state, _: state,
    fx.BallAttended: _scored,
    fx.LastRoundCalled: lambda state, effect: replace(state, ending=effect.last_round_cause),
    fx.GameEnded: lambda state, _: replace(state, stage=Stage.OVER),
}
