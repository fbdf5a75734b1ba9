"""Moves that the rules parse rather than list.

The log can't be erased, so a notation is kept to numbers and the game's own words.
"""

import re
from typing import Any

from domain.game.interface import AnyGame
from domain.game.vocabulary import Move, Setup

MOST_LEGAL_MOVES = 1000
LONGEST_OPEN_MOVE = 64

_is_number = re.compile(r"0|-?[1-9][0-9]{0,8}").fullmatch


def read_open_move(
    game: AnyGame, setup: Setup[Any], state: Any, seat: int, notation: str
) -> Move | None:
    """The legal move with just this notation. Another spelling gives None, since it is signed."""
    words = notation.split(" ")
    if len(notation) > LONGEST_OPEN_MOVE:
        return None
    if not all(_is_number(word) or word in game.open_words for word in words):
        return None
    move = game.open_move(setup, state, seat, words)
    return move if move is not None and move.notation == notation else None
