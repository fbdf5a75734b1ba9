"""Matches of 300 Wishes with dictated cards."""

from domain.editions.content import standard_edition
from domain.game.audience import Viewer
from domain.game.interface import Turn
from domain.game.vocabulary import Setup
from domain.games.wishes import GAME
from domain.values.personal_text import PersonalText
from tests.domain.games.scripted import ScriptedChance

EDITION = standard_edition(GAME)
# Enough for three rounds. With four seats, seat 0 first holds 1-4 and seat 1 holds 5-8.
IN_ORDER = range(1, 49)


class Sitting:
    """`draws` are the card numbers that chance gives, blanks' too. `log` keeps every step."""

    def __init__(self, seats=4, draws=IN_ORDER):
        self.setup = Setup(EDITION, GAME.characters[:seats])
        self.chance = ScriptedChance(draws)
        turn = Turn(GAME, self.setup, GAME.initial_state(self.setup), self.chance)
        GAME.begin(turn)
        self.state = turn.state
        self.log = []

    @property
    def awaited(self):
        return list(GAME.awaited(self.state))

    def moves(self, seat):
        return GAME.legal_moves(self.setup, self.state, seat) if seat in self.awaited else ()

    def notations(self, seat):
        return [move.notation for move in self.moves(seat)]

    def objection(self, seat, notation):
        assert notation not in self.notations(seat)
        return GAME.objection(self.setup, self.state, seat, notation)

    def table(self, seat=None):
        return GAME.table(self.setup, self.state, Viewer(seat))

    def secrets(self, seat):
        return self.table(seat).diaries[seat].secrets

    def play(self, seat, notation, text=None):
        (move,) = (move for move in self.moves(seat) if move.notation == notation)
        turn = Turn(GAME, self.setup, self.state, self.chance, text=text and PersonalText(text))
        GAME.play(turn, seat, move)
        self.state = turn.state
        self.log.append((seat, move, turn.effects, turn.state))
        return self

    def finish_stage(self):
        """Each awaited seat makes its first legal move: ready, or its cards in order."""
        for seat in self.awaited:
            self.play(seat, self.notations(seat)[0])
        return self

    def until(self, stage):
        while self.state.stage != stage:
            self.finish_stage()
        return self

    def seen_by(self, seat):
        """All that a seat, or with None a spectator, could have learned at any step."""
        viewer = Viewer(seat)
        guesses = ("write", "share", "give 5 to 1, 6 to 2, 7 to 3", "rank 5:4 9:3 13:1")
        return [
            (
                mover,
                move if move.audience(mover).admits(viewer) else None,
                [effect for effect in effects if effect.audience().admits(viewer)],
                GAME.table(self.setup, state, viewer),
                (GAME.awaited(state), GAME.scores(self.setup, state), GAME.decision(state)),
                seat in state.awaited and GAME.legal_moves(self.setup, state, seat),
                seat is not None and [GAME.objection(self.setup, state, seat, g) for g in guesses],
            )
            for mover, move, effects, state in self.log
        ]


def numbers(cards):
    return [card.number for card in cards]
