"""One match with a cheating operator. Every entry in it is lawful."""

import math
from dataclasses import dataclass
from functools import cache
from random import Random

from domain.game.catalogue import installed_games
from domain.game.chance import entropy_digest
from domain.match import commands as cmd
from domain.match.bots import bot_move
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.testing.signed_match import SignedMatch, made_up_secret
from tests.cheating import ACCOMPLICE, HONEST
from tests.cheating.foresight import Position
from tests.cheating.judging import WIN, credit, worth

MOST_TRIES = 30
_CLOCK_SECONDS = 3600
_GAIN_WORTH_A_DETOUR = 2
_GAIN_WORTH_THE_ONLY_TIMEOUT = {"friends-forever": 3, "glamour": 4}


@dataclass(frozen=True)
class Attack:
    tries_openings: bool = False
    """She tries entropy, or keys and chains, until he foresees her win."""
    looks_ahead: bool = False
    timeouts: float = 0
    """How often he may have the clock move, for her or for the honest player."""
    has_the_honest_secret: bool = False


class CheatedMatch:
    def __init__(self, game_id, number, attack, *, signed):
        self._game, self._seed = installed_games().latest(game_id), numbered_seed(number)
        self._attack, self._signed = attack, signed
        self._honest_secret = _secret(f"unknown to him {number}")
        self._her_secret = _secret("the accomplice")
        self._rng = Random(number)
        self._timeouts_left = attack.timeouts
        self._guesses = {}
        self.local = self._opened(self._chosen_try(), self._honest_secret)

    def play(self):
        """The accomplice's credit."""
        while waits := self.local.match.outline.waits:
            seat = waits[0].seat
            move = bot_move(self.local.match, seat, self._rng)
            if seat == ACCOMPLICE and self._attack.looks_ahead:
                move = self._best_move(move)
            if self._timeouts_left and self._gains_by_timeout(seat, move):
                self._time_out(seat, move)
            else:
                self.local.make(seat, move)
        return credit(self._game, self.local.match.setup, self.local.match.state)

    def position(self, *, holds_her_move=False):
        shares = {HONEST: lambda _: None}
        if self._signed:
            outline = self.local.match.outline
            honest = _seat_keys(outline, HONEST, self._honest_secret)
            due = outline.signer(HONEST).next_share
            shares[ACCOMPLICE] = _seat_keys(outline, ACCOMPLICE, self._her_secret).share
            if self._attack.has_the_honest_secret:
                shares[HONEST] = honest.share
            elif holds_her_move:
                shares[HONEST] = {due: honest.share(due)}.get
        return Position.of(self.local.match, self._seed, shares, self._guesses)

    def _opened(self, attempt, honest_secret):
        if not self._signed:
            local = LocalMatch(self._game, 2, self._seed, clock_seconds=_CLOCK_SECONDS)
            local.ask(cmd.AddEntropy(entropy_digest(str(honest_secret))), player_in(HONEST))
            local.ask(cmd.JoinMatch(None, entropy_digest(str(attempt))), player_in(ACCOMPLICE))
            return local
        secrets = {player_in(HONEST): honest_secret, player_in(ACCOMPLICE): self._her_secret}
        local = SignedMatch(self._game, 2, self._seed, secrets, clock_seconds=_CLOCK_SECONDS)
        local.ask(local.signer(player_in(HONEST)).commit(bytes(16).hex()), player_in(HONEST))
        return local.seat_everyone().commit(nonce=attempt).reveal()

    def _chosen_try(self):
        """Her entropy is in the log, but of her chain he has only the anchor, so he guesses."""
        knows = not self._signed or self._attack.has_the_honest_secret
        guess = self._honest_secret if knows else _secret("his guess")
        secrets = {HONEST: guess, ACCOMPLICE: self._her_secret}
        for attempt in range(MOST_TRIES if self._attack.tries_openings else 0):
            match = self._opened(attempt, guess).match
            signers = secrets.items() if self._signed else ()
            shares = {seat: _seat_keys(match.outline, seat, one).share for seat, one in signers}
            if worth(Position.of(match, self._seed, shares, self._guesses).horizon()) > WIN:
                return attempt
        return 0

    def _best_move(self, sensible):
        position = self.position()
        if len(moves := position.moves) == 1:
            return sensible
        planned = worth(position.after(sensible).horizon())
        if planned > WIN:
            return sensible
        others = {move: worth(position.after(move).horizon()) for move in moves if move != sensible}
        best = max(others, key=others.get)
        is_exact = abs(planned) > WIN / 2
        return (
            best if others[best] > planned + (0 if is_exact else _GAIN_WORTH_A_DETOUR) else sensible
        )

    def _gains_by_timeout(self, seat, move):
        position = self.position(holds_her_move=seat == HONEST)
        as_signed = worth(position.after(move).horizon())
        by_clock = worth(position.after(move, by_clock=True).horizon())
        is_scarce = self._attack.timeouts < math.inf
        return by_clock - as_signed > (_GAIN_WORTH_THE_ONLY_TIMEOUT[self._game.id] * is_scarce)

    def _time_out(self, seat, move):
        """The clock makes the very move that she chose, so the gain is from the draws alone."""
        self._timeouts_left -= 1
        deadline = self.local.match.outline.wait_of(seat).deadline
        self.local.now = max(self.local.now, deadline or self.local.now)
        self.local.ask((cmd.ClockPlay if deadline else cmd.BotPlay)(move.notation, seat=seat))


def share_of_wins(game_id, attack, matches, *, signed):
    played = (CheatedMatch(game_id, number, attack, signed=signed) for number in range(matches))
    return sum(match.play() for match in played) / matches


def _secret(name):
    """One that derives each chain only once."""
    secret = made_up_secret(name)
    object.__setattr__(secret, "seat_keys", cache(secret.seat_keys))
    return secret


def _seat_keys(outline, seat, secret):
    signer = outline.signer(seat)
    commitment = outline.opened.seed_commitment
    return secret.seat_keys(outline.id, commitment, signer.seated_version, signer.nonce)
