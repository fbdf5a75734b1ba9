"""What the operator can work out of a match's future."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from domain.game.audience import Viewer
from domain.game.chance import Seed, SeededChance
from domain.game.interface import Turn
from domain.match.aggregate import Match
from domain.match.signed.effects import ShareAdded, ShareSkipped
from domain.match.signed.state import Signing

Shares = Mapping[int, Callable[[int], str | None]]
"""For each seat, its share of that number if he knows it."""


class Position(NamedTuple):
    """A match without its log, which makes trying a move cheap."""

    origin: Match
    seed: Seed
    shares: Shares
    state: Any
    main_draws: int
    optional_draws: int
    signing: Signing | None
    guesses: dict[Any, Any]
    """The sensible move in each state that he has looked at."""

    @classmethod
    def of(cls, match, seed, shares, guesses):
        outline = match.outline
        draws = outline.main_draws, outline.optional_draws
        return cls(match, seed, shares, match.state, *draws, outline.signing, guesses)

    @property
    def awaited(self):
        return self.origin.game.awaited(self.state)

    @property
    def moves(self):
        return self.origin.game.legal_moves(self.origin.setup, self.state, self.awaited[0])

    def sensible_move(self):
        """His guess at a bot's move. He can't know how an honest player breaks a tie."""
        if self.state not in self.guesses:
            game, setup, seat, moves = (
                self.origin.game,
                self.origin.setup,
                self.awaited[0],
                self.moves,
            )
            move = moves[0]
            if moves[1:]:
                table = game.table(setup, self.state, Viewer(seat))
                move = game.bot_move(setup, seat, table, moves, Random(0))
            self.guesses[self.state] = move
        return self.guesses[self.state]

    def after(self, move, *, by_clock=False):
        """None if the move's draws follow from a share that he doesn't know."""
        game, seat, signing = self.origin.game, self.awaited[0], self.signing
        stirred_by = self.origin.outline.entropy
        if signing:
            number, counts = (
                signing.seats[seat].next_share,
                signing.share_counts(seat, self.awaited),
            )
            share = self.shares[seat](number)
            if by_clock or not counts:
                effect = ShareSkipped(seat, number, counts)
            elif share is None:
                return None
            else:
                effect = ShareAdded(seat, number, share, counts)
            signing = replace(signing.after_effect(effect, 0), last_mover=seat)
            stirred_by = signing.counted_shares
        chance = SeededChance(self.seed, stirred_by, self.main_draws, self.optional_draws)
        turn = Turn(game, self.origin.setup, self.state, chance)
        game.play(turn, seat, move)
        main = sum(draw.counter == "MAIN" for draw in chance.draws)
        return self._replace(
            state=turn.state,
            main_draws=self.main_draws + main,
            optional_draws=self.optional_draws + len(chance.draws) - main,
            signing=signing,
        )

    def horizon(self):
        """As far as he can see, if everyone plays sensibly."""
        position = self
        while position.awaited and (later := position.after(position.sensible_move())):
            position = later
        return position
