import json

import pytest
from msgspec.structs import replace

from domain.game.chance import entropy_digest
from domain.match import commands as cmd
from domain.match.outline import MatchStatus
from domain.match.signed.effects import SeatsFrozen
from domain.match.signed.state import OpeningStep
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from tests import ROOT
from tests.domain.match.bids import BIDS
from tests.domain.match.signed.matches import effects_of, opened, refused
from tests.domain.record.matches import GAMES, audit

HOST, GUEST, THIRD = map(player_in, range(3))
VECTORS = json.loads((ROOT / "docs" / "signed-vectors.json").read_text(encoding="utf-8"))


def steps(local):
    return [local.match.outline.opening_step(seat) for seat in local.match.setup.seats]


def frozen(game="glamour"):
    return opened(game).seat_everyone().commit()


def test_each_signer_commits_and_then_reveals_and_the_last_share_starts_the_match():
    local = opened().seat_everyone(unsigned=[1])
    assert steps(local) == [OpeningStep.COMMIT, None, OpeningStep.COMMIT]
    local.ask(local.signer(HOST).commit(), HOST)
    assert steps(local) == [None, None, OpeningStep.COMMIT]
    assert effects_of(local.commit().steps[-1], SeatsFrozen)
    assert steps(local) == [OpeningStep.REVEAL, None, OpeningStep.REVEAL]
    local.ask(cmd.AddShare(local.signer(THIRD).reveal()), THIRD)
    assert local.match.outline.status is MatchStatus.WAITING
    assert local.reveal().match.outline.status is MatchStatus.PLAYING
    assert steps(local) == [None] * 3


def test_opening_shares_may_cross():
    local = frozen()
    proofs = {player: local.signer(player).reveal() for player in (HOST, GUEST, THIRD)}
    for player, proof in proofs.items():
        local.ask(cmd.AddShare(proof), player)
    assert local.match.outline.status is MatchStatus.PLAYING


def test_a_table_that_fills_after_the_last_commitment_freezes_then():
    local = opened(seats=2).commit()
    assert effects_of(local.ask(cmd.AddBot(), HOST), SeatsFrozen)


def test_once_its_signers_have_left_a_full_table_starts_at_once():
    local = opened(seats=2)
    local.ask(cmd.JoinMatch(), GUEST)
    local.ask(cmd.LeaveMatch(), HOST)
    local.ask(cmd.AddBot(), GUEST)
    assert local.match.outline.status is MatchStatus.PLAYING
    assert (
        "No seat signed, so whoever had the seed could foresee every draw." in audit(local).proves
    )


def test_no_share_is_taken_before_the_freeze_or_on_a_version_before_it():
    local = frozen()
    proof = local.signer(HOST).reveal()
    with refused("WRONG_STATUS", "Keep your share"):
        local.forked(-1).ask(cmd.AddShare(proof), HOST)
    with refused("STALE_VERSION"):
        local.ask(cmd.AddShare(replace(proof, seen_version=proof.seen_version - 1)), HOST)
    local.ask(cmd.AddShare(proof), HOST)
    with refused("WRONG_STATUS", "have given your opening share"):
        local.ask(cmd.AddShare(proof), HOST)


@pytest.mark.parametrize("game", GAMES)
def test_nothing_can_draw_the_start_afresh_once_a_share_is_known(game):
    local = frozen(game)
    local.ask(cmd.AddShare(local.signer(GUEST).reveal()), GUEST)
    for command in (cmd.RemovePlayer(2), cmd.NameFirstSeat(0), cmd.AddEntropy("0" * 64)):
        with refused("SEATS_FROZEN"):
            local.ask(command, HOST)
    with refused("WRONG_STATUS", "committed your seat already"):
        local.ask(local.forked(3).signer(HOST).commit(), HOST)
    with refused("MATCH_FULL"):
        local.ask(cmd.JoinMatch(signs=True), "latecomer")
    for command in (cmd.LeaveMatch(), cmd.CancelMatch()):
        fork = local.forked()
        assert fork.ask(command, HOST).match.outline.status is MatchStatus.ABANDONED
    assert "without the opening share of seat 0 and seat 2" in audit(fork).proves[-1]


def test_a_player_who_sits_down_again_commits_to_another_key_and_chain():
    local = opened()
    local.ask(cmd.JoinMatch(signs=True), GUEST)
    first = local.commit().match.outline.signer(1)
    local.ask(cmd.LeaveMatch(), GUEST)
    assert local.match.outline.signer(1) is None
    local.ask(cmd.JoinMatch(signs=True), GUEST)
    second = local.commit().match.outline.signer(1)
    assert not {first.public_key, first.anchor} & {second.public_key, second.anchor}


@pytest.mark.parametrize("game", ["friends-forever", "glamour"])
def test_entropy_plays_no_part(game):
    def draws(entropy):
        local = opened(game)
        local.ask(cmd.JoinMatch(None, entropy_digest(entropy), signs=True), GUEST)
        local.fill()
        local.make(seat := local.match.outline.waits[0].seat, local.match.legal_moves(seat)[0])
        return [draw for entry, _ in local.steps for draw in entry.body.draws]

    assert draws("tea") == draws("coffee") != []
    with refused("BAD_INPUT", "Leave `awaitEntropy` out"):
        opened(game, await_entropy=True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        *(({"public_key": key}, "prime order") for key in VECTORS["refusedKeys"].values()),
        ({"public_key": VECTORS["seat"]["publicKey"].upper()}, "`publicKey` as 64 lower-case"),
        ({"anchor": "ab"}, "`anchor` as 64"),
        ({"nonce": "My name is Zoë"}, "`nonce` as 32"),
    ],
)
def test_a_weak_or_misspelled_commitment_is_refused(change, words):
    local = opened()
    with refused("BAD_INPUT", words):
        local.ask(replace(local.signer(HOST).commit(), **change), HOST)


def test_only_a_signer_in_a_signed_match_commits():
    local = opened().seat_everyone(unsigned=[1])
    commitment = local.signer(HOST).commit()
    with refused("SEAT_UNSIGNED"):
        local.ask(commitment, GUEST)
    plain = LocalMatch(BIDS, 2, numbered_seed(1))
    with refused("SEAT_UNSIGNED"):
        plain.ask(commitment, HOST)
    with refused("BAD_INPUT", "not signed"):
        plain.ask(cmd.JoinMatch(signs=True), GUEST)
