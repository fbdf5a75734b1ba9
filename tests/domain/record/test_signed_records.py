"""Records of signed matches, against an operator with the database, the server's key and the seed.

He reseals the chain and signs the record again, so only the players' signatures can expose him.
"""

import json
from copy import deepcopy
from itertools import count, pairwise

import pytest
from fairtable_proofs.keys import Secret, Statement
from fairtable_proofs.record.trust import SeatKey
from fairtable_proofs.values import canonical_json
from msgspec import UNSET
from msgspec.structs import replace

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.catalogue import installed_games
from domain.match import commands as cmd
from domain.match.deciding import advance
from domain.record import read_record, verify_record
from domain.testing.local_match import player_in
from tests import forgery
from tests.domain.match.signed.matches import awaited, finished, opened, started, time_out
from tests.domain.record.matches import (
    GAMES,
    KEY,
    found,
    let_bots_choose,
    receipt_for,
    record_of,
    verify,
)

HER = player_in(0)
ENDING = cmd.Abandon(cmd.AbandonReason.IDLE)

pytestmark = pytest.mark.parametrize("game", GAMES)


def pinned(document, local):
    key = SeatKey(0, local.match.outline.signer(0).public_key)
    record = read_record(canonical_json(document))
    return verify_record(record, installed_games(), (), record.keys, [key])


def her_move(local, number):
    """The version of her move of that number, from 0."""
    return [e.version for e, _ in local.steps if e.body.move and e.body.seat == 0][number]


def forged(local, version, requests, monkeypatch):
    """The record in which `requests` follow that version, decided by a server that checks no
    signature. The other players are his, and sign anew.
    """
    fork = local.forked(version)
    with monkeypatch.context() as patch:
        patch.setattr(Statement, "is_signed", lambda *_: True)
        for request in requests:
            command, player = request.command, request.player
            if isinstance(command, cmd.Play):
                proof = replace(command.proof, seen_version=fork.match.version)
                command = replace(command, proof=proof if player == HER else UNSET)
            fork.ask(command, player)
        fork.ask(ENDING)
    return record_of(fork)


def requests_between(local, first, last):
    return [entry.body.request for entry, _ in local.steps[first - 1 : last]]


def test_a_sound_record_says_which_moves_each_seat_signed(game):
    local = finished(game)
    result = pinned(record_of(local), local)
    moves = [entry for entry, _ in local.steps if entry.body.move]
    assert (result.ok, record_of(local)["format"]) == (True, 3)
    for account in result.seats:
        own = tuple(entry.version for entry in moves if entry.body.seat == account.seat)
        assert (account.signed, account.servers_word) == (own, ())
        assert account.vouches_up_to == own[-1] - 1
    assert "Who holds the key of seat 1 and seat 2" in " ".join(result.not_checked)


def test_he_cannot_add_an_entry_before_her_move(game, monkeypatch):
    local, version = finished(game), her_move(finished(game), 1)
    for place in range(her_move(local, 0), version):
        added = replace(local.steps[0].entry.body.request, command=cmd.ExtendClocks(1), player=None)
        later = requests_between(local, place + 1, version)
        result = pinned(forged(local, place, [added, *later], monkeypatch), local)
        assert found(result) == [(version + 1, "BAD_PLAYER_SIGNATURE")]


def test_he_cannot_change_an_entry_before_her_move(game, monkeypatch):
    """The smallest change that there is: the entry is dated later."""
    local = finished(game)
    version = next(
        entry.version
        for (before, _), (entry, _) in pairwise(local.steps)
        if before.body.move and before.body.seat != 0 == entry.body.seat
    )
    place = version - 2
    late = local.forked(place)
    result = pinned(
        forged(late, place, requests_between(local, place + 1, version), monkeypatch), local
    )
    assert late.now > local.steps[place].entry.body.at
    assert found(result) == [(version, "BAD_PLAYER_SIGNATURE")]


def test_he_cannot_drop_an_entry_before_her_move(game, monkeypatch):
    local = started(game, clock_seconds=60)
    while awaited(local)[0] != 0:
        let_bots_choose(local, moves=1)
    before = local.match.version
    local.ask(cmd.ExtendClocks(1))
    hers = local.play(*awaited(local)).entry.body.request
    result = pinned(forged(local, before, [hers], monkeypatch), local)
    assert found(result) == [(before + 1, "BAD_PLAYER_SIGNATURE")]


def test_he_cannot_reorder_entries_before_her_move(game, monkeypatch):
    local = started(game, clock_seconds=60)
    while awaited(local)[0] != 0:
        let_bots_choose(local, moves=1)
    before = local.match.version
    local.ask(cmd.ExtendClocks(1))
    local.ask(cmd.ExtendClocks(2))
    local.play(*awaited(local))
    one, other, hers = requests_between(local, before + 1, before + 3)
    result = pinned(forged(local, before, [other, one, hers], monkeypatch), local)
    assert found(result) == [(before + 3, "BAD_PLAYER_SIGNATURE")]


def test_no_entry_can_be_dropped_repeated_or_swapped_in_the_stored_log(game):
    local = finished(game).forked(her_move(finished(game), 2))
    local.ask(ENDING)
    links = local.links
    for at in range(1, len(links) - 2):
        dropped, repeated = links[:at] + links[at + 1 :], links[: at + 1] + links[at:]
        for changed in (dropped, repeated, forgery.swapped(links, at + 1)):
            assert not pinned(record_of(local, forgery.resealed(changed, local.seed)), local).ok


def test_he_cannot_make_or_change_her_move_though_he_knows_its_share(game, monkeypatch):
    local, entry, before = next(
        (local, entry, before)
        for local in (let_bots_choose(started(game, seed=seed)) for seed in count())
        for (_, before), (entry, _) in pairwise(local.steps[:-1])
        if entry.body.move and entry.body.seat == 0 and len(before.legal_moves(0)) > 2
    )
    other = next(move for move in before.legal_moves(0) if move != entry.body.move)
    request = replace(
        entry.body.request, command=replace(entry.body.command, notation=other.notation)
    )
    result = pinned(forged(local, before.version, [request], monkeypatch), local)
    assert found(result) == [(entry.version, "BAD_PLAYER_SIGNATURE")]

    monkeypatch.setattr("domain.match.playing.prove_move", lambda *_: None)
    fork = local.forked(before.version)
    fork.ask_unsigned(cmd.Play(other.notation), HER)
    fork.ask(ENDING)
    monkeypatch.undo()
    assert found(verify(record_of(fork))) == [(entry.version, "BAD_PLAYER_SIGNATURE")]


def test_he_cannot_replay_her_move_or_pick_her_share(game, monkeypatch):
    local = finished(game)
    first, second = (local.steps[her_move(local, number) - 1].entry for number in (0, 1))
    proof = replace(second.body.command.proof, share=first.body.command.proof.share)
    request = replace(second.body.request, command=replace(second.body.command, proof=proof))
    with monkeypatch.context() as patch:
        patch.setattr("fairtable_proofs.seating.SigningSeat.is_next_share", lambda *_: True)
        document = forged(local, second.version - 1, [request], monkeypatch)
    assert found(pinned(document, local)) == [(second.version, "WRONG_SHARE")]


def test_he_cannot_carry_her_proof_to_another_match(game, monkeypatch):
    """The other match has the same seed, seats, commitments and times. Only its id differs."""
    local = finished(game)
    match = replace(local.blank, outline=replace(local.blank.outline, id="other"))
    fork = local.forked(0)
    monkeypatch.setattr(Statement, "is_signed", lambda *_: True)
    for request in requests_between(local, 1, her_move(local, 0)):
        fork.steps.append(advance(match, request, local.seed))
        match = fork.match
    fork.ask(ENDING)
    monkeypatch.undo()
    assert found(pinned(record_of(fork), local)) == [(7, "BAD_PLAYER_SIGNATURE")]


def test_a_match_that_he_plays_under_a_key_of_his_own_fails_on_her_key(game):
    his = let_bots_choose(started(game, secrets={HER: Secret.read("X" * 28)}))
    assert verify(record_of(his)).ok
    result = pinned(record_of(his), finished(game))
    assert (found(result), result.proves) == ([(None, "WRONG_SEAT_KEY")], ())


def test_a_receipt_exposes_a_cut_off_ending(game):
    local = finished(game)
    cut = local.forked(-1)
    cut.ask(ENDING)
    assert pinned(record_of(cut), local).ok
    result = verify(record_of(cut), [receipt_for(local, local.match.version)])
    assert found(result) == [(local.match.version, "RECEIPT_CONTRADICTED")]


def test_what_is_only_the_servers_word_is_named(game):
    local = opened(game, clock_seconds=60).seat_everyone(unsigned=[2]).commit().reveal()
    while awaited(local)[0] != 0:
        let_bots_choose(local, moves=1)
    timeout = time_out(local).entry.version
    while not any(entry.body.move and entry.body.seat == 2 for entry, _ in local.steps):
        let_bots_choose(local, moves=1)
    resignation = local.ask_unsigned(cmd.Resign(), player_in(1)).entry.version
    local.ask(cmd.Forfeit(0, cmd.ForfeitReason.BANNED))
    result = verify(record_of(local))
    told = "\n".join(result.proves)
    assert (result.ok, result.seats[0].two_outcomes) == (True, (timeout,))
    assert f"for seat 0: the clock's moves in entry {timeout}." in told
    assert f"Seat 0 timed out or was away in entry {timeout}." in told
    assert f"word, for seat 1: her resignation in entry {resignation}." in told
    assert "for seat 2: its player's unsigned moves in entr" in told
    assert f"word: seat 0's forfeit in entry {resignation + 1}." in told
    assert f"Seat 1's shares ended when she gave up in entry {resignation}," in told
    assert "Seat 0's shares ended" not in told


def test_a_match_that_he_calls_off_is_only_the_servers_word(game):
    local = started(game)
    version = local.ask(ENDING).entry.version
    told = verify(record_of(local)).proves
    assert told[-1] == f"Only the server's word: the abandonment in entry {version}."


def test_in_mid_match_a_signature_is_only_in_its_own_seats_record(game):
    local = let_bots_choose(started(game), moves=8)
    proofs = {e.body.command.proof.signature: e.body.seat for e, _ in local.steps[6:]}
    for viewer in (SPECTATOR, Viewer(0), Viewer(1), WHOLE_TRUTH):
        document = record_of(local, viewer=viewer)
        shown = {signature for signature in proofs if signature in json.dumps(document)}
        assert shown == {s for s, seat in proofs.items() if viewer.sees_secrets_of(seat)}
        result = pinned(document, local)
        assert result.ok
        assert [a.seat for a in result.seats] == [s for s in range(3) if viewer.sees_secrets_of(s)]


def test_in_mid_match_a_false_share_signature_or_history_is_found(game):
    local = let_bots_choose(started(game), moves=8)
    sound, version = record_of(local, viewer=Viewer(0)), her_move(local, 0)

    def findings(at, edit):
        document = deepcopy(sound)
        edit(document["entries"][at - 1]["seen"])
        return found(verify(forgery.signed_again(document, KEY)))

    falsely_signed = [(version, "BAD_PLAYER_SIGNATURE")]
    assert findings(version, lambda seen: seen.pop("proof")) == falsely_signed
    assert (
        findings(version, lambda seen: seen["proof"].update(signature="1" * 128)) == falsely_signed
    )
    assert findings(8, lambda seen: seen["effects"][1].update(shareValue="x")) == [
        (8, "WRONG_SHARE")
    ]
    assert findings(2, lambda seen: seen["effects"][0].update(playerId="someone else")) == [
        (7, "BAD_PLAYER_SIGNATURE")
    ]
