"""What a bot may go by: its seat's view, its legal moves and its own randomness."""

from random import Random

from domain.game.audience import Viewer
from domain.game.interface import random_move
from domain.game.vocabulary import Move
from domain.match.aggregate import Match
from domain.match.commands import BotLevel

_SHARE_OF_RANDOM_MOVES = {BotLevel.EASY: 0.93, BotLevel.MEDIUM: 0.7}


def moves_at_random(level: BotLevel, rng: Random) -> bool:
    """Whether a bot of this level draws its next move, in place of asking the game's bot."""
    return level is not BotLevel.STRONG and rng.random() < _SHARE_OF_RANDOM_MOVES[level]


def bot_move(match: Match, seat: int, rng: Random) -> Move:
    if moves_at_random(match.outline.seats[seat].bot_level, rng):
        return random_move(match.legal_moves(seat), rng)
    table = match.game.table(match.setup, match.state, Viewer(seat))
    return match.game.bot_move(match.setup, seat, table, match.legal_moves(seat), rng)
