"""What a seat may do now, and why it may not do something else."""

from domain.game.interface import Objection
from domain.game.vocabulary import Move
from domain.games.friends_forever.edition import GameSetup
from domain.games.friends_forever.moves import AskAdvice, ChoosePartner, GiveGem, OfferGem, Spin
from domain.games.friends_forever.pieces import COLOURS, colour_of, counted
from domain.games.friends_forever.state import Stage, State

_ONLY_SPIN = (Spin(),)


def legal_moves(setup: GameSetup, state: State) -> tuple[Move, ...]:
    """The moves of `state.chooser`."""
    match state.stage:
        case Stage.SPIN:
            return _ONLY_SPIN
        case Stage.GIVE:
            return _gifts(setup, state)
        case Stage.CHOOSE_PARTNER:
            return tuple(ChoosePartner(seat) for seat in possible_partners(state))
        case Stage.LANDER_OFFERS | Stage.PARTNER_OFFERS:
            return _offers(setup, state)
        case Stage.OVER:
            return ()


def possible_partners(state: State) -> list[int]:
    """A trade takes a gem on each side (FF-11)."""
    if not any(state.boxes[state.mover]):
        return []
    return [seat for seat, box in enumerate(state.boxes) if seat != state.mover and any(box)]


def trading_with(state: State) -> int:
    """The side of the trade that is not choosing now."""
    if state.partner is None:
        raise ValueError("No trade is under way.")
    return state.partner if state.chooser == state.mover else state.mover


def _gifts(setup: GameSetup, state: State) -> tuple[Move, ...]:
    """Any gem to anyone else, and the spinner's advice once for each gem (FF-9)."""
    others = [seat for seat in setup.seats if seat != state.mover]
    gifts = [GiveGem(colour, seat) for colour in state.colours_held(state.mover) for seat in others]
    return tuple(gifts) if state.advice else (*gifts, AskAdvice())


def _offers(setup: GameSetup, state: State) -> tuple[Move, ...]:
    """A gem of the other's colour if she holds one, else any that she holds (FF-11)."""
    held = state.colours_held(state.chooser)
    wanted = colour_of(setup, trading_with(state))
    return (OfferGem(wanted),) if wanted in held else tuple(OfferGem(colour) for colour in held)


def objection(setup: GameSetup, state: State, seat: int, notation: str) -> Objection:
    if state.stage is Stage.OVER:
        return Objection("FF-12", "A princess has reached FINISH, so the game is over.")
    if seat != state.chooser:
        chooser = setup.name(state.chooser)
        if state.partner is not None and seat in (state.mover, state.partner):
            return Objection("FF-11", f"{chooser} is choosing her gem for your trade.")
        return Objection("FF-3", f"It is {setup.name(state.mover)}'s turn.")
    match state.stage:
        case Stage.SPIN:
            return Objection("FF-4", "A turn begins with a spin.")
        case Stage.GIVE:
            return Objection("FF-9", _why_no_gift(state, notation))
        case Stage.CHOOSE_PARTNER:
            return Objection("FF-11", "You must trade with another seat that has a gem.")
        case _:
            other = setup.name(trading_with(state))
            return Objection("FF-11", f"You must offer {other} one of the gems in your box.")


def _why_no_gift(state: State, notation: str) -> str:
    if notation == AskAdvice().notation:
        return "The spinner advises once for each gem, and you have asked it about this one."
    for colour in COLOURS:
        if notation == GiveGem(colour, state.mover).notation:
            return "You can't give a gem to yourself."
        gifts = (GiveGem(colour, seat).notation for seat in range(len(state.boxes)))
        if notation in gifts:
            return f"You have no {colour.lower()} gem."
    return f"A Foe makes you give {counted(state.owed, 'gem')} to other seats, one gem a move."
