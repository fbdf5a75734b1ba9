from random import Random

import pytest
from msgspec.structs import replace

from domain.match import commands as cmd
from domain.match.signed.effects import ShareAdded, ShareSkipped
from domain.match.signed.sights import MOST_ENTRIES_BEHIND
from domain.testing.local_match import numbered_seed, player_in
from domain.testing.signed_match import SignedMatch
from tests.domain.match.bids import BIDS
from tests.domain.match.signed.matches import (
    awaited,
    effects_of,
    opened,
    refused,
    started,
    time_out,
)
from tests.domain.record.matches import GAMES, audit, let_bots_choose


def bids(**options):
    return SignedMatch(BIDS, 2, numbered_seed(1), **options).fill()


def shares_used(local):
    return [signer.shares_used for signer in local.match.outline.signing.seats]


@pytest.mark.parametrize("game", GAMES)
def test_a_missing_or_wrong_signature_or_share_is_refused_by_name_and_uses_nothing_up(game):
    local = started(game)
    seat, move = awaited(local)
    player, used = player_in(seat), local.match.outline.signer(seat).given_share
    proof = local.signer(player).move(move)
    faults = [
        ("PROOF_MISSING", cmd.Play(move)),
        ("SHARE_MISSING", cmd.Play(move, proof=replace(proof, share=None))),
        ("SHARE_WRONG", cmd.Play(move, proof=replace(proof, share=used))),
        ("SHARE_WRONG", cmd.Play(move, proof=replace(proof, share=proof.share.upper()))),
        ("SHARE_WRONG", cmd.Play(move, proof=replace(proof, share="no share"))),
        ("SIGNATURE_WRONG", cmd.Play(move, proof=local.signer(player).move("another move"))),
        ("SIGNATURE_WRONG", cmd.Play(move, proof=replace(proof, signature=""))),
        ("STALE_VERSION", cmd.Play(move, proof=replace(proof, seen_version=1))),
        ("STALE_VERSION", cmd.Play(move, proof=replace(proof, seen_version=99))),
        ("SHARE_WRONG", cmd.Resign(proof)),
        ("SIGNATURE_WRONG", cmd.Resign(replace(proof, share=None))),
    ]
    for reason, command in faults:
        with refused(reason):
            local.ask_unsigned(command, player)
    (added,) = effects_of(local.ask(cmd.Play(move, proof=proof), player), ShareAdded)
    assert (added.share_number, added.share_value) == (2, proof.share)


def test_an_unsigned_seat_plays_without_a_proof_and_takes_none():
    local = opened("wishes").seat_everyone(unsigned=[1]).commit().reveal()
    with refused("SEAT_UNSIGNED"):
        local.ask(cmd.Play("ready", proof=local.signer(player_in(0)).move("ready")), player_in(1))
    assert audit(let_bots_choose(local)).ok


def test_a_proof_holds_while_others_make_simultaneous_moves_but_not_for_a_second_move():
    local = started("wishes")
    proof = local.signer(player_in(0)).move("write")
    local.play(1, "ready")
    write = cmd.Play("write", local.play(2, "write", "A pony").entry.body.command.text, None, proof)
    local.ask(write, player_in(0))
    with refused("STALE_VERSION"):
        local.ask(write, player_in(0))


def test_a_proof_may_lag_only_so_far_which_keeps_the_snapshot_small():
    local = started(clock_seconds=60)
    seat, move = awaited(local)
    play = cmd.Play(move, proof=local.signer(player_in(seat)).move(move))
    for _ in range(MOST_ENTRIES_BEHIND):
        local.ask(cmd.ExtendClocks(1))
    local.forked().ask(play, player_in(seat))
    local.ask(cmd.ExtendClocks(1))
    with refused("STALE_VERSION"):
        local.ask(play, player_in(seat))
    assert len(let_bots_choose(local, moves=12).match.outline.signing.sights) < 10


def test_an_optional_move_changes_no_draw_of_her_turn():
    local = started("glamour", 2)
    while not (
        wear := [m for m in local.match.legal_moves(awaited(local)[0]) if "wear" in m.notation]
    ):
        let_bots_choose(local, moves=1)
    seat, dressed = awaited(local)[0], local.forked()
    dressed.make(seat, wear[0])
    rolls = [fork.play(seat, "roll") for fork in (local, dressed)]
    assert [effects_of(roll, ShareAdded)[0].share_counts for roll in rolls] == [True, False]
    assert (
        rolls[0].match.outline.signing.counted_shares
        == rolls[1].match.outline.signing.counted_shares
    )
    assert rolls[0].entry.body.draws == rolls[1].entry.body.draws


def test_a_timeout_in_mid_turn_offers_no_third_outcome():
    local = started("glamour", 2, clock_seconds=60)
    while not (
        wear := [m for m in local.match.legal_moves(awaited(local)[0]) if "wear" in m.notation]
    ):
        let_bots_choose(local, moves=1)
    by_clock = time_out(local.forked(), "roll")
    time_out(local, wear[0].notation)
    by_her = local.play(by_clock.entry.body.seat, "roll")
    assert not effects_of(by_her, ShareAdded)[0].share_counts
    assert by_her.entry.body.draws == by_clock.entry.body.draws


@pytest.mark.parametrize("game", GAMES)
def test_the_share_that_a_timeout_may_have_shown_is_skipped_and_her_shares_go_on(game):
    local = started(game, clock_seconds=60)
    seat, move = awaited(local)
    held_back = local.signer(player_in(seat)).move(move)
    assert effects_of(time_out(local), ShareSkipped) == [ShareSkipped(seat, 2, True)]
    while awaited(local)[0] != seat:
        let_bots_choose(local, moves=1)
    move = awaited(local)[1]
    with refused("SHARE_WRONG"):
        again = replace(local.signer(player_in(seat)).move(move), share=held_back.share)
        local.ask(cmd.Play(move, proof=again), player_in(seat))
    assert effects_of(local.play(seat, move), ShareAdded)[0].share_number == 3


def test_a_player_who_was_away_gives_shares_again():
    local = started(seats=2, clock_seconds=60)
    while not local.match.outline.seats[0].away:
        let_bots_choose(local, moves=1) if awaited(local)[0] else time_out(local)
    for kind in (ShareSkipped, ShareAdded):
        while awaited(local)[0]:
            let_bots_choose(local, moves=1)
        move, due = awaited(local)[1], shares_used(local)[0] + 1
        step = local.play(0, move) if kind is ShareAdded else local.ask(cmd.BotPlay(move, seat=0))
        assert effects_of(step, kind)[0].share_number == due


def test_a_move_that_overtakes_her_decision_skips_the_share_that_was_on_its_way():
    local = bids()
    local.play(1, "flip")
    assert shares_used(local) == [1, 2]
    on_its_way = local.signer(player_in(0)).move("bid 1")
    local.play(1, "speak", "Think again")
    assert shares_used(local) == [2, 3]
    (added,) = effects_of(local.play(0, "bid 1"), ShareAdded)
    assert added.share_value != on_its_way.share


def test_a_used_up_chain_gives_no_more_and_moves_are_still_signed(monkeypatch):
    monkeypatch.setattr("fairtable_proofs.seating.SHARES_IN_A_CHAIN", 3)
    monkeypatch.setattr("domain.audit.attribution.SHARES_IN_A_CHAIN", 3)
    local = started("wishes")
    while shares_used(local) != [3, 3, 3]:
        let_bots_choose(local, moves=1)
    seat, move = awaited(local)
    with refused("PROOF_MISSING"):
        local.ask_unsigned(cmd.Play(move), player_in(seat))
    with refused("SHARE_WRONG", "used up"):
        proof = replace(local.signer(player_in(seat)).move(move), share="0" * 64)
        local.ask(cmd.Play(move, proof=proof), player_in(seat))
    assert shares_used(let_bots_choose(local)) == [3, 3, 3]
    assert sum("shares ran out" in sentence for sentence in audit(local).proves) == 3


@pytest.mark.parametrize(("seats", "kind"), [(3, cmd.Resign), (2, cmd.Concede)])
def test_a_resignation_that_was_held_back_lapses_once_she_plays_on(seats, kind):
    local = started(seats=seats)
    seat, move = awaited(local)
    player = player_in(seat)
    resignation = kind(local.signer(player).resign())
    accepted = local.forked()
    accepted.ask(resignation, player)
    assert (
        f"signed her resignation in entry {accepted.match.version}." in audit(accepted).proves[seat]
    )
    local.play(seat, move)
    with refused("STALE_VERSION"):
        local.ask(resignation, player)


def test_a_plug_in_is_played_signed_with_no_change_to_its_rules():
    for number in range(5):
        local = bids().play_out(Random(number))
        assert local.match.outline.standings
        assert all(entry.link.format == 3 for entry, _ in local.steps)
