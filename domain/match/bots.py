"""What a bot may go by: its seat's view, its legal moves and its own randomness."""

from random import Random

from domain.game.audience import Viewer
from domain.game.vocabulary import Move
from domain.match.aggregate import Match


def bot_move(match: Match, seat: int, rng: Random) -> Move:
    table = match.game.table(match.setup, match.state, Viewer(seat))
    return match.game.bot_move(match.setup, seat, table, match.legal_moves(seat), rng)
