"""Where players may write words of their own, and which moves are left where they may not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from domain.game.interface import AnyGame
from domain.game.vocabulary import Move, TextUse
from domain.match.aggregate import Match
from domain.match.commands import Visibility
from domain.match.outline import Outline
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.settings.seating import Seating

STOCK_SENTENCE = "Nothing to add."


@cache
def has_words(game: AnyGame) -> bool:
    """Whether any move of the game can carry words."""
    return any(kind.text_use is not TextUse.NONE for kind in game.move_types)


def without_writing(moves: Sequence[Move]) -> Sequence[Move]:
    """The moves that need no words, or all of them if there is no such move."""
    return [move for move in moves if move.text_use is not TextUse.REQUIRED] or moves


@dataclass(frozen=True)
class Words:
    seating: Seating

    def are_taken(self, outline: Outline) -> bool:
        if self.seating.words != "friends":
            return self.seating.words == "everywhere"
        return outline.opened.visibility is Visibility.PRIVATE and not outline.has_invitee

    def of_move(
        self, match: Match, player: str | None, notation: str, words: str | None
    ) -> str | None:
        """The words to store with a player's move. Raises if the match takes no such move."""
        if not has_words(match.game) or self.are_taken(match.outline):
            return words
        moves = match.legal_moves(seat := match.outline.seat_of(player))
        move = next((move for move in moves if move.notation == notation), None)
        if move is not None and move not in without_writing(moves):
            problem = "That move needs words, and this match takes none. Play one of `legalMoves`."
            raise Refusal(Code.ILLEGAL_MOVE, problem, field="move")
        if seat is not None and words is not None:
            problem = "This match takes no written words. Leave `text` out."
            raise Refusal(Code.BAD_INPUT, problem, reason=Reason.VALUE_UNWANTED, field="text")
        return STOCK_SENTENCE if move is not None and move.text_use is TextUse.REQUIRED else None
