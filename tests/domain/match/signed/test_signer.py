"""The signer against a server that lies to it."""

import msgspec
import pytest
from fairtable_proofs.keys import Secret
from fairtable_proofs.signer import Contradiction, SecretMissing, Signer

from domain.match import commands as cmd
from domain.match.effects import ClocksExtended
from domain.match.entry import public_effects
from domain.match.signed.effects import ShareSkipped
from domain.testing.local_match import player_in
from domain.testing.signed_match import CommandSigner, made_up_secret
from tests.domain.match.signed.matches import awaited, opened, refused, started

HOST = player_in(0)


def show(signer, steps, extra=()):
    for entry, _ in steps:
        effects = public_effects((*entry.body.effects, *extra))
        signer.witness(entry.version, entry.link.hash, effects)
    return signer


def new_device(player=HOST, secret=None):
    return Signer("local", player, [secret or made_up_secret(player)])


def test_a_new_device_needs_only_her_secret():
    local = started()
    seat, move = awaited(local)
    device = show(new_device(player_in(seat)), local.steps)
    assert device.move(move) == local.signer(player_in(seat)).client.move(move)
    with pytest.raises(SecretMissing):
        show(new_device(player_in(seat), Secret.generate()), local.steps).move(move)


def test_she_gives_no_share_that_the_log_does_not_ask_for():
    with pytest.raises(Contradiction, match="an opening share"):
        opened().commit().signer(HOST).reveal()
    local = started()
    with pytest.raises(Contradiction, match="a move"):
        local.signer(player_in((awaited(local)[0] + 1) % 3)).move("spin")


def test_she_signs_nothing_more_once_the_history_that_she_saw_has_changed():
    local = opened().seat_everyone().commit()
    signer = local.signer(HOST).client
    signer.reveal()
    fork = local.forked(-1).commit(nonce=1)
    with pytest.raises(Contradiction, match="Entry 6 is not the one"):
        show(signer, fork.steps)
    with pytest.raises(Contradiction):
        signer.reveal()


def test_a_lie_about_any_earlier_entry_makes_her_signature_useless():
    local = started(clock_seconds=60)
    seat, move = awaited(local)
    local.ask(cmd.ExtendClocks(1))
    *before, lied_about, last = local.steps
    signer = show(new_device(player_in(seat)), before)
    show(signer, [lied_about], extra=[ClocksExtended(1)])
    proof = CommandSigner(show(signer, [last])).move(move)
    assert proof.seen_version == local.match.version
    with refused("SIGNATURE_WRONG"):
        local.ask(cmd.Play(move, proof=proof), player_in(seat))


@pytest.mark.parametrize("skipped", [[1000], [2, 3]])
def test_she_cannot_be_led_to_a_later_share(skipped):
    local = started(clock_seconds=60)
    seat, _ = awaited(local)
    signer = local.signer(player_in(seat)).client
    lies = [ShareSkipped(seat, number, True) for number in skipped]
    with pytest.raises(Contradiction, match="not due"):
        show(signer, [local.ask(cmd.ExtendClocks(1))], extra=lies)


def test_a_match_that_is_offered_again_gets_a_fresh_chain():
    local = opened()
    earlier, later = (show(new_device(), local.steps) for _ in range(2))
    first, second = earlier.commitment(), later.commitment()
    assert earlier.commitment(first["nonce"]) == first
    assert first["anchor"] != second["anchor"]
    show(later, [local.ask(msgspec.convert(first, cmd.CommitSeat), HOST)])
    with pytest.raises(Contradiction, match="committed before"):
        later.check_commitment(second["nonce"])


def test_she_notices_that_she_was_seated_unsigned():
    local = opened("wishes").seat_everyone(unsigned=[1]).commit().reveal()
    with pytest.raises(Contradiction, match="unsigned"):
        local.signer(player_in(1)).move("ready")
