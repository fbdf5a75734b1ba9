"""How a game is set up, and what each move sets off."""

from domain.game.interface import Turn
from domain.game.vocabulary import Move
from domain.games.glamour import effects as fx
from domain.games.glamour.board import DIE, FASHION_CASTLES, LANDMARKS, PLUS_TWO_STEPS, SpaceKind
from domain.games.glamour.edition import GlamourEdition
from domain.games.glamour.items import SLOT, Item, ItemType, is_fabulous, points_at_the_ball
from domain.games.glamour.moves import Roll, TakeRoad, VisitCastle, Wear
from domain.games.glamour.options import points_to_win
from domain.games.glamour.state import Ending, State, cards, trends

GlamourTurn = Turn[GlamourEdition, State]


def set_up(turn: GlamourTurn) -> None:
    """Everyone is dressed at random, and each pile shows its top card (GL-1, GL-3)."""
    for seat in turn.setup.seats:
        for item_type in ItemType:
            turn.emit(fx.ItemDealt(seat, _draw(turn, item_type), rule="GL-1"))
    for item_type in ItemType:
        turn.emit(fx.TrendSet(_draw(turn, item_type), rule="GL-1"))
    turn.emit(fx.FirstSeatChosen(turn.first_seat(), rule="GL-3"))
    _begin_round(turn)


def play(turn: GlamourTurn, move: Move) -> None:
    match move:
        case Wear():
            _wear(turn, move.item)
        case Roll():
            turn.emit(fx.DieRolled(turn.state.seat, turn.pick(DIE), rule="GL-5"))
            _travel(turn)
        case TakeRoad():
            _walk(turn, move.space)
            _travel(turn)
        case VisitCastle():
            turn.emit(fx.Transported(turn.state.seat, move.space, rule="GL-9"))
            _take_top_card(turn, move.item_type)
            _end_turn(turn)


def _wear(turn: GlamourTurn, item: Item) -> None:
    """The old card goes to her hand (GL-4)."""
    old = turn.edition.items[turn.state.mover.outfit[SLOT[item.item_type]]]
    turn.emit(fx.ItemWorn(turn.state.seat, item, old, rule="GL-4"))


def _travel(turn: GlamourTurn) -> None:
    """She follows the arrows until she has a choice, or her turn is over (GL-5)."""
    while turn.state.steps_left or _gain_steps(turn):
        roads = turn.edition.board.spaces[turn.state.mover.space].roads
        if len(roads) > 1:
            turn.emit(fx.ForkReached(turn.state.seat, turn.state.steps_left, rule="GL-5"))
            return
        _walk(turn, roads[0])
    _stop(turn)


def _walk(turn: GlamourTurn, first: int) -> None:
    """One stretch of road. A fashion castle or the ball takes effect as she enters it (GL-8)."""
    spaces = turn.edition.board.spaces
    route, here = [first], spaces[first]
    while (
        len(route) < turn.state.steps_left and len(here.roads) == 1 and here.kind not in LANDMARKS
    ):
        here = spaces[here.roads[0]]
        route.append(here.number)
    rule = "GL-8" if here.kind in LANDMARKS else "GL-5"
    turn.emit(fx.Walked(turn.state.seat, here.number, tuple(route), rule=rule))
    if here.kind is SpaceKind.BALL:
        _attend_ball(turn)
    elif here.kind in FASHION_CASTLES:
        _take_top_card(turn, FASHION_CASTLES[here.kind])


def _gain_steps(turn: GlamourTurn) -> bool:
    """A taken space sends her on (GL-6). Failing that, a +2 or a dice space does (GL-7)."""
    seat, here = turn.state.seat, turn.state.mover.space
    kind = turn.edition.board.spaces[here].kind
    if sum(princess.space == here for princess in turn.state.princesses) > 1:
        turn.emit(fx.PushedOn(seat, rule="GL-6"))
    elif kind is SpaceKind.PLUS_TWO:
        turn.emit(fx.StepsGained(seat, PLUS_TWO_STEPS, rule="GL-7"))
    elif kind is SpaceKind.DICE:
        turn.emit(fx.DieRolled(seat, turn.pick(DIE), rule="GL-7"))
    return turn.state.steps_left > 0


def _stop(turn: GlamourTurn) -> None:
    """A castle space lets her choose a castle (GL-9). A carriage takes her to the ball (GL-10)."""
    board, seat = turn.edition.board, turn.state.seat
    kind = board.spaces[turn.state.mover.space].kind
    if kind is SpaceKind.CASTLE:
        turn.emit(fx.CastlesOffered(seat, rule="GL-9"))
        return
    if kind is SpaceKind.CARRIAGE:
        turn.emit(fx.Transported(seat, board.ball, rule="GL-10"))
        _attend_ball(turn)
    _end_turn(turn)


def _take_top_card(turn: GlamourTurn, item_type: ItemType) -> None:
    """The card goes to her hand, and the next one sets the trend (GL-11)."""
    seat, pile = turn.state.seat, turn.state.piles[SLOT[item_type]]
    if pile.top is None:
        turn.emit(fx.PileFoundEmpty(seat, item_type, rule="GL-11"))
        return
    turn.emit(fx.ItemTaken(seat, turn.edition.items[pile.top], rule="GL-11"))
    if pile.beneath:
        turn.emit(fx.TrendSet(_draw(turn, item_type), rule="GL-11"))
    else:
        _call_last_round(turn, Ending.EMPTY_PILE)


def _attend_ball(turn: GlamourTurn) -> None:
    """Her outfit is scored against the trends (GL-12)."""
    outfit = cards(turn.edition, turn.state.mover.outfit)
    points = points_at_the_ball(outfit, trends(turn.edition, turn.state))
    turn.emit(fx.BallAttended(turn.state.seat, points, is_fabulous(outfit), rule="GL-12"))
    if turn.state.mover.points >= points_to_win(turn.setup):
        _call_last_round(turn, Ending.POINTS)


def _end_turn(turn: GlamourTurn) -> None:
    """The game ends only between rounds, so that everyone has as many turns (GL-13)."""
    state = turn.state
    next_seat = (state.seat + 1) % len(state.princesses)
    if next_seat != state.first_seat:
        turn.emit(fx.TurnBegan(next_seat, state.round, rule="GL-5"))
    elif state.ending is None:
        _begin_round(turn)
    else:
        turn.emit(fx.GameEnded(state.ending, rule="GL-13"))


def _begin_round(turn: GlamourTurn) -> None:
    turn.emit(fx.TurnBegan(turn.state.first_seat, turn.state.round + 1, rule="GL-5"))
    if turn.state.round >= turn.edition.round_limit:
        _call_last_round(turn, Ending.ROUND_LIMIT)


def _call_last_round(turn: GlamourTurn, cause: Ending) -> None:
    if turn.state.ending is None:
        turn.emit(fx.LastRoundCalled(cause, rule="GL-13"))


def _draw(turn: GlamourTurn, item_type: ItemType) -> Item:
    """A pile has no order until a card is needed (GL-15)."""
    return turn.edition.items[turn.pick(turn.state.piles[SLOT[item_type]].beneath)]
