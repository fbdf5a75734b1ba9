"""From a move to all that follows from it, and from the last state to the places."""

from collections.abc import Sequence

from domain.game.interface import Turn
from domain.game.vocabulary import Move
from domain.games.friends_forever import effects as fx
from domain.games.friends_forever.choices import legal_moves, possible_partners
from domain.games.friends_forever.edition import FriendsForeverEdition, GameSetup, Symbol
from domain.games.friends_forever.moves import AskAdvice, ChoosePartner, GiveGem, OfferGem, Spin
from domain.games.friends_forever.pieces import COLOURS, PRINCESSES, Colour, colour_of, seat_playing
from domain.games.friends_forever.state import Stage, State

GameTurn = Turn[FriendsForeverEdition, State]

FINISHERS_GEMS = 3

_TRADING = (Stage.CHOOSE_PARTNER, Stage.LANDER_OFFERS, Stage.PARTNER_OFFERS)


def begin(turn: GameTurn) -> None:
    turn.emit(fx.TurnBegan(turn.first_seat(), 1, rule="FF-3"))


def play(turn: GameTurn, move: Move) -> None:
    """The move, then each step of a trade that leaves no choice, then the next seat's turn."""
    make(turn, move)
    while turn.state.stage in _TRADING and len(moves := legal_moves(turn.setup, turn.state)) == 1:
        make(turn, moves[0])
    if turn.state.stage is Stage.SPIN:
        pass_turn(turn)


def make(turn: GameTurn, move: Move) -> None:
    mover = turn.state.mover
    match move:
        case Spin():
            steps = turn.pick(turn.edition.spinner)
            turn.emit(fx.NumberSpun(mover, steps, rule="FF-4"))
            move_ahead(turn, steps, "FF-4")
        case AskAdvice():
            turn.emit(fx.AdviceSpun(mover, turn.pick(PRINCESSES, optional=True), rule="FF-9"))
        case GiveGem(colour, receiver):
            turn.emit(fx.GemGiven(mover, receiver, colour, rule="FF-9"))
        case ChoosePartner(partner):
            turn.emit(fx.PartnerChosen(mover, partner, rule="FF-11"))
        case OfferGem(colour):
            offer(turn, colour)


def pass_turn(turn: GameTurn) -> None:
    """Play follows seat order (FF-3)."""
    state = turn.state
    seat = (state.mover + 1) % len(state.spaces)
    new_round = seat == state.first_seat
    turn.emit(fx.TurnBegan(seat, state.round + 1 if new_round else state.round, rule="FF-3"))


def move_ahead(turn: GameTurn, steps: int, rule: str) -> None:
    """FINISH needs no exact count (FF-12). Meeting others pays before the space does (FF-5)."""
    mover = turn.state.mover
    left = turn.state.spaces[mover]
    space = min(left + steps, turn.edition.finish)
    turn.emit(fx.PrincessMoved(mover, left, space, rule=rule))
    greet_occupants(turn, space)
    match turn.edition.track[space].symbol:
        case Symbol.GEM:
            land_on_gem_space(turn)
        case Symbol.FRIEND_OR_FOE:
            draw_card(turn)
        case Symbol.TRADE if possible_partners(turn.state):
            turn.emit(fx.TradeOpened(mover, rule="FF-11"))
        case Symbol.TRADE:
            turn.emit(fx.TradeSkipped(mover, rule="FF-11"))
        case Symbol.FINISH:
            draw_gems(turn, mover, FINISHERS_GEMS, "FF-12")
            turn.emit(fx.GameEnded(mover, rule="FF-12"))


def greet_occupants(turn: GameTurn, space: int) -> None:
    """The lander draws one gem, then each who stood there, in seat order (FF-5)."""
    mover = turn.state.mover
    occupants = [seat for seat, at in enumerate(turn.state.spaces) if at == space and seat != mover]
    if occupants:
        for seat in (mover, *occupants):
            draw_gems(turn, seat, 1, "FF-5")


def land_on_gem_space(turn: GameTurn) -> None:
    """A fresh spin names a princess, and she and the lander are paid (FF-6)."""
    mover = turn.state.mover
    princess = turn.pick(PRINCESSES)
    turn.emit(fx.PrincessSpun(mover, princess, rule="FF-6"))
    friend = seat_playing(turn.setup, princess)
    if friend is not None and friend != mover:
        summon(turn, friend)
        draw_gems(turn, friend, 1, "FF-6")
    draw_gems(turn, mover, 2 if friend == mover else 1, "FF-6")


def summon(turn: GameTurn, friend: int) -> None:
    """She joins the lander, even from further on, and her arrival sets nothing off (FF-7)."""
    left, space = turn.state.spaces[friend], turn.state.spaces[turn.state.mover]
    if left != space:
        turn.emit(fx.PrincessSummoned(friend, left, space, rule="FF-7" if left > space else "FF-6"))


def draw_card(turn: GameTurn) -> None:
    """A Friend leads on (FF-8), a Foe costs gems (FF-9), and an empty deck is renewed (FF-10)."""
    mover, friends = turn.state.mover, turn.edition.friend_cards
    if not turn.state.deck:
        turn.emit(fx.DeckReshuffled(rule="FF-10"))
    card = turn.pick(turn.state.deck)
    if card < len(friends):
        turn.emit(fx.FriendDrawn(mover, card, friends[card].steps, rule="FF-8"))
        move_ahead(turn, friends[card].steps, "FF-8")
    else:
        foe = card - len(friends)
        owed = min(turn.edition.foe_cards[foe].count, sum(turn.state.boxes[mover]))
        turn.emit(fx.FoeDrawn(mover, foe, owed, rule="FF-9"))


def offer(turn: GameTurn, colour: Colour) -> None:
    """The lander chooses first, and nothing changes hands until her partner has too (FF-11)."""
    state = turn.state
    if state.offered is None or state.partner is None:
        turn.emit(fx.GemOffered(state.mover, colour, rule="FF-11"))
    else:
        turn.emit(fx.GemsTraded(state.mover, state.partner, state.offered, colour, rule="FF-11"))


def draw_gems(turn: GameTurn, seat: int, count: int, rule: str) -> None:
    """Each gem in the castle is as likely as any other. Draws take what is left (FF-13)."""
    for drawn in range(count):
        gems: list[Colour] = []
        for colour, left in zip(COLOURS, turn.state.castle, strict=True):
            gems += [colour] * left
        if not gems:
            turn.emit(fx.CastleRanShort(seat, count - drawn, rule="FF-13"))
            return
        turn.emit(fx.GemDrawn(seat, turn.pick(gems), rule=rule))


def places(setup: GameSetup, state: State, seats: Sequence[int]) -> dict[int, int]:
    """First by gems, second by gems of her own colour (FF-14). Ties share; the rest are third."""
    first = _best({seat: sum(state.boxes[seat]) for seat in seats})
    others = [seat for seat in seats if seat not in first]
    second = _best({seat: state.gems_of(seat, colour_of(setup, seat)) for seat in others})
    return {seat: 1 if seat in first else 2 if seat in second else 3 for seat in seats}


def _best(counts: dict[int, int]) -> list[int]:
    most = max(counts.values(), default=0)
    return [seat for seat, count in counts.items() if count == most]
