"""Matches of every game, the partnership example too, driven as the server drives them."""

from datetime import timedelta
from random import Random

from msgspec import UNSET

from domain.game.catalogue import installed_games
from domain.match import commands as cmd
from domain.match.bots import bot_move
from domain.match.endings import idle_seats
from domain.match.entry import Request
from domain.match.successors import successor
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.testing.signed_match import SignedMatch
from domain.values.personal_text import PersonalText
from tests.domain.record.matches import GAMES
from tests.examples.tandem import TANDEM

BUILT_IN = [installed_games().latest(game) for game in GAMES]
EVERY_GAME = [*BUILT_IN, TANDEM]
REFEREE = "referee-1"
REASON = PersonalText("c" * 64)
IDLE_SECONDS = 3600


def id_of(game):
    return game.id


def sitting(game, seats=None, bots=0, seed=1, signers=0, **terms):
    """A started match, at the smallest table unless told.

    The last seats are the bots'. With `signers`, it is signed, and so many of the first seats sign.
    """
    seats = seats or game.min_seats
    local = (SignedMatch if signers else LocalMatch)(game, seats, numbered_seed(seed), **terms)
    for seat in range(1, seats - bots):
        local.ask(cmd.JoinMatch(signs=seat < signers or UNSET), player_in(seat))
    for _ in range(bots):
        local.ask(cmd.AddBot(), player_in(0))
    return local.commit().reveal() if signers else local


def ask_today(local, command, player):
    newer = successor(local.match.outline, Request(command, local.now, player))
    return local.ask(newer or command, player)


def resign(local, seat):
    return ask_today(local, cmd.Resign(), player_in(seat))


def move(local, seat):
    chosen = bot_move(local.match, seat, Random(local.match.version))
    if local.match.outline.seats[seat].played_by_bot:
        return local.ask(cmd.BotPlay(chosen.notation, seat=seat))
    return local.make(seat, chosen)


def play_on(local, until=lambda outline: False):
    while (outline := local.match.outline).waits and not until(outline):
        move(local, outline.waits[0].seat)
    return local


def keep_waiting(local):
    """Plays until one person alone is awaited, lets her idle, and gives her seat."""
    while len(waits := (outline := local.match.outline).waits) > 1 or not idle_seats(outline):
        move(local, waits[-1].seat)
    local.now += timedelta(seconds=IDLE_SECONDS)
    return local.match.outline.waits[0].seat


def leave_two_sides(local):
    """The last seats resign until one more resignation would decide the match."""
    while len(sides := local.match.outline.sides_left) > 2:
        resign(local, sides[-1][0])
    return local


def winners(local):
    return [standing.seat for standing in local.match.outline.standings if standing.place == 1]
