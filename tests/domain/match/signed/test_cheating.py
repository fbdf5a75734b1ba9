"""The attacks of `bench.cheating`, on few matches."""

import math
from random import Random

import pytest
from fairtable_proofs.keys import Secret

from domain.match.bots import bot_move
from domain.testing.local_match import player_in
from tests.cheating import ACCOMPLICE, HONEST
from tests.cheating.attacks import Attack, CheatedMatch, share_of_wins
from tests.cheating.deals import signed_first_deals, signed_second_deals, unsigned_first_deals
from tests.domain.match.signed.matches import opened
from tests.domain.record.matches import GAMES, audit

RACES = ("friends-forever", "glamour")
BOTH = Attack(tries_openings=True, looks_ahead=True)


@pytest.mark.parametrize("game", RACES)
def test_the_attack_wins_unsigned_matches_with_clean_audits(game):
    matches = [CheatedMatch(game, number, BOTH, signed=False) for number in range(8)]
    assert sum(match.play() for match in matches) >= 7
    assert audit(matches[0].local).ok


@pytest.mark.parametrize("game", RACES)
def test_only_the_honest_players_secret_stands_in_its_way_in_a_signed_match(game):
    with_her_secret = Attack(tries_openings=True, looks_ahead=True, has_the_honest_secret=True)
    assert share_of_wins(game, with_her_secret, 8, signed=True) >= 7 / 8
    assert share_of_wins(game, BOTH, 20, signed=True) <= 0.7


@pytest.mark.parametrize("game", RACES)
def test_he_foresees_her_turn_exactly_and_nothing_past_the_next_honest_share(game):
    cheated = CheatedMatch(game, 0, Attack(), signed=True)
    local, rng, hidden = cheated.local, Random(0), 0
    while waits := local.match.outline.waits:
        seat, signing = waits[0].seat, local.match.outline.signing
        move = bot_move(local.match, seat, rng)
        foreseen = cheated.position().after(move)
        state = local.make(seat, move).match.state
        if seat == ACCOMPLICE:
            assert foreseen.state == state
        elif signing.last_mover != HONEST:
            hidden += local.match.outline.signing.counted_shares != signing.counted_shares
    assert hidden >= 5


@pytest.mark.parametrize("game", GAMES)
def test_whatever_chain_she_picks_the_first_draws_hang_on_the_honest_share(game):
    def first_draws(nonce, honest_secret):
        local = opened(game, secrets={player_in(HONEST): Secret.read(honest_secret * 28)})
        local.seat_everyone().commit(nonce).reveal()
        for _ in range(6):
            seat = local.match.outline.waits[0].seat
            local.make(seat, local.match.legal_moves(seat)[0])
        return tuple(draw for entry, _ in local.steps for draw in entry.body.draws)

    assert len({first_draws(nonce, secret) for nonce in range(2) for secret in "ABC"}) == 6


def test_timeouts_win_and_the_audit_lists_each():
    cheated = CheatedMatch("friends-forever", 0, Attack(timeouts=math.inf), signed=True)
    assert cheated.play() == 1
    told = " ".join(s for s in audit(cheated.local).proves if "two outcomes" in s)
    first = next(entry for entry, _ in cheated.local.steps if entry.body.by == "CLOCK")
    assert f"Seat {first.body.seat} timed out or was away in entries {first.version}" in told


def test_he_chooses_among_ten_first_deals_of_300_wishes_and_no_later_ones():
    assert len(unsigned_first_deals(0, tries=30)) == 30
    assert (len(signed_first_deals(0)), len(signed_second_deals(0))) == (10, 1)
