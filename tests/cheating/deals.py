"""The deals of 300 Wishes that an operator can choose from, by holding honest moves back."""

from itertools import permutations

from domain.game.catalogue import installed_games
from domain.game.chance import entropy_digest
from domain.games.wishes.effects import HandDealt
from domain.match import commands as cmd
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.testing.signed_match import SignedMatch
from tests.cheating import ACCOMPLICE

_SEATS = 3
_BLANKS = 3
_HONEST_SEATS = (0, 2)


def unsigned_first_deals(number, tries):
    deals = set()
    for attempt in range(tries):
        local = LocalMatch(installed_games().latest("wishes"), _SEATS, numbered_seed(number))
        local.ask(cmd.JoinMatch(None, entropy_digest(str(attempt))), player_in(ACCOMPLICE))
        deals.add(_deal(_played(local.fill(), [(seat, "ready") for seat in range(_SEATS)])))
    return deals


def signed_first_deals(number):
    """She writes up to three wishes, and he puts the honest players' `ready` anywhere between."""
    start, deals = _started(number), set()
    held = {seat: start.signer(player_in(seat)).move("ready") for seat in _HONEST_SEATS}
    for wishes in range(_BLANKS + 1):
        for order in set(permutations([*_HONEST_SEATS, *[ACCOMPLICE] * (wishes + 1)])):
            local, hers = start.forked(), iter(["write"] * wishes + ["ready"])
            for seat in order:
                if seat == ACCOMPLICE:
                    _played(local, [(seat, next(hers))])
                else:
                    local.ask(cmd.Play("ready", proof=held[seat]), player_in(seat))
            deals.add(_deal(local))
    return deals


def signed_second_deals(number):
    """She gives and ranks in different ways, and he orders the moves that end the first round."""
    start = _played(_started(number), [(seat, "ready") for seat in range(_SEATS)])
    deals = set()
    for choice, order in enumerate(permutations(range(_SEATS))):
        local = start.forked()
        for seat in order * len(("give", "rank", "share")):
            moves = local.match.legal_moves(seat)
            local.make(seat, moves[choice % len(moves) if seat == ACCOMPLICE else 0])
        deals.add(_deal(local))
    return deals


def _started(number):
    return SignedMatch(installed_games().latest("wishes"), _SEATS, numbered_seed(number)).fill()


def _played(local, moves):
    for seat, notation in moves:
        local.play(seat, notation, "A wish" if notation == "write" else None)
    return local


def _deal(local):
    """The cards' numbers, hand by hand."""
    assert any(isinstance(effect, HandDealt) for effect in local.steps[-1].entry.body.effects)
    return tuple(seat.hand for seat in local.match.state.seats)
