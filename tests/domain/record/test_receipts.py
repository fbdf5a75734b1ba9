"""A receipt catches the rewriting that the rules would allow."""

import json
from datetime import timedelta

import pytest
from fairtable_proofs.jws import RECEIPT_TYPE
from fairtable_proofs.values import canonical_json
from msgspec.structs import replace

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.match import commands as cmd
from domain.record import Restore, Unreadable, read_receipt, read_record
from tests.domain.record.matches import (
    GAMES,
    KEY,
    OTHER_KEY,
    finished,
    found,
    receipt_for,
    record_of,
    unfinished,
    verify,
)
from tests.forgery import played_on

pytestmark = pytest.mark.parametrize("game", GAMES)


def outcomes(result):
    return {check.outcome for check in result.receipts}


def with_another_move(local, delay=timedelta(0)):
    """A lawful history that parts from the true one at a real choice, and the entry there."""
    for before, (entry, _) in zip(local.steps, local.steps[1:], strict=False):
        moves = before.match.legal_moves(entry.body.seat)
        if len(moves) > 1:
            other = next(move for move in moves if move != entry.body.move)
            rest = played_on(before.match, local.seed, entry.body.at + delay, other.notation)
            return local.links[: entry.version - 1] + rest, entry
    raise AssertionError("Nobody had a choice in this match.")


def test_every_viewers_receipts_agree_with_an_honest_record(game):
    local = finished(game)
    viewers = (SPECTATOR, WHOLE_TRUTH, Viewer(0), Viewer(1), Viewer(2))
    receipts = [receipt_for(local, link.version, v) for link in local.links for v in viewers]
    result = verify(record_of(local), receipts, pinned=[KEY.public])
    assert (result.ok, outcomes(result), result.not_checked) == (True, {"CONFIRMED"}, ())


def test_a_receipt_catches_a_legal_move_swapped_for_another(game):
    local = finished(game)
    links, entry = with_another_move(local)
    document = record_of(local, links)
    assert verify(document).ok
    receipts = [receipt_for(local, link.version, Viewer(entry.body.seat)) for link in local.links]
    result = verify(document, receipts)
    assert found(result) == [(entry.version, "RECEIPT_CONTRADICTED")]
    assert f'the move was "{entry.body.move.notation}"' in result.findings[0].message


def test_a_receipt_catches_a_seed_and_commitment_swapped_after_the_entropy(game):
    document = record_of(finished(game, seed=9))
    assert verify(document).ok
    result = verify(document, [receipt_for(finished(game), 2)])
    assert found(result) == [(2, "RECEIPT_CONTRADICTED")]
    assert finished(game).seed.commitment in result.findings[0].message


def test_a_receipt_catches_a_server_that_told_one_thing_and_logged_another(game):
    local = finished(game)
    lie = replace(read_receipt(receipt_for(local, 5)).claims, effects_digest="e" * 64)
    result = verify(record_of(local), [KEY.sign(RECEIPT_TYPE, lie)])
    assert found(result) == [(5, "RECEIPT_CONTRADICTED")]


def test_a_receipt_catches_a_match_that_was_rolled_back_and_abandoned(game):
    local = unfinished(game)
    receipt = receipt_for(local, 11)
    del local.steps[6:]
    assert found(verify(record_of(local), [receipt])) == [(11, "RECEIPT_CONTRADICTED")]
    local.ask(cmd.Abandon(cmd.AbandonReason.IDLE))
    assert found(verify(record_of(local), [receipt])) == [(11, "RECEIPT_CONTRADICTED")]


def test_a_receipt_that_is_newer_than_an_unfinished_record_is_no_finding(game):
    local = unfinished(game)
    document = record_of(local)
    local.ask(cmd.Resign(), "player-0")
    result = verify(document, [receipt_for(local, local.match.version)])
    assert (result.ok, outcomes(result)) == (True, {"NEWER_THAN_RECORD"})


def test_in_mid_match_every_viewers_receipts_are_held_against_the_chain(game):
    local = unfinished(game)
    receipts = [receipt_for(local, link.version, WHOLE_TRUTH) for link in local.links]
    result = verify(record_of(local, viewer=SPECTATOR), receipts)
    assert result.ok
    assert outcomes(result) == (
        {"CONFIRMED", "HASH_CONFIRMED"} if game == "wishes" else {"CONFIRMED"}
    )


def test_in_mid_match_a_receipt_catches_a_record_that_shows_another_move_or_effect(game):
    local = unfinished(game)
    honest = record_of(local, viewer=WHOLE_TRUTH)
    for entry, _ in local.steps[3:]:
        told = read_receipt(receipt_for(local, entry.version, WHOLE_TRUTH)).claims
        other_move = KEY.sign(RECEIPT_TYPE, replace(told, move="go 99"))
        assert found(verify(honest, [other_move])) == [(entry.version, "RECEIPT_CONTRADICTED")]

        forged = record_of(local, viewer=Viewer(0))
        *_, awaited = forged["entries"][entry.version - 1]["seen"]["effects"]
        awaited["waits"][0]["since"] += 1
        forged = json.loads(read_record(canonical_json(forged)).signed_by(KEY).to_json())
        for viewer in (SPECTATOR, Viewer(0), Viewer(1)):
            result = verify(forged, [receipt_for(local, entry.version, viewer)])
            assert found(result) == [(entry.version, "RECEIPT_CONTRADICTED")]


@pytest.mark.parametrize("survived", [6, None])
def test_entries_lost_in_a_logged_restore_are_not_called_fraud(game, survived):
    local = unfinished(game)
    receipts = [receipt_for(local, version) for version in (7, 11)]
    del local.steps[6:]
    restore = Restore(local.now, survived)
    local.ask(cmd.Abandon(cmd.AbandonReason.RESTORED))
    result = verify(record_of(local, restores=[restore]), receipts)
    assert (result.ok, outcomes(result)) == (True, {"LOST_IN_RESTORE"})
    assert "the operator's own claim" in result.receipts[0].message


def test_a_restore_excuses_only_what_it_could_have_lost(game):
    local = finished(game)
    later, entry = with_another_move(local, delay=timedelta(hours=1))
    backdated, _ = with_another_move(local)
    receipt, version = receipt_for(local, entry.version), entry.version

    def judged(links, restore):
        return outcomes(verify(record_of(local, links, restores=[restore]), [receipt]))

    assert judged(later, Restore(local.now, version - 1)) == {"LOST_IN_RESTORE"}
    assert judged(later, Restore(local.now, version)) == {"CONTRADICTED"}
    assert judged(later, Restore(entry.body.at - timedelta(days=1), None)) == {"CONTRADICTED"}
    assert judged(backdated, Restore(local.now, None)) == {"CONTRADICTED"}


def test_a_receipt_from_before_a_key_rotation_still_checks(game):
    local = finished(game)
    receipts = [receipt_for(local, 4)]
    rotated = record_of(local, signing_key=OTHER_KEY, keys=[KEY.public])
    assert outcomes(verify(rotated, receipts)) == {"CONFIRMED"}
    dropped = record_of(local, signing_key=OTHER_KEY)
    assert found(verify(dropped, receipts)) == [(4, "UNTRUSTED_KEY")]


def test_a_players_own_forgery_does_not_accuse_the_server(game):
    local = finished(game)
    claims = read_receipt(receipt_for(local, 4)).claims
    signature = receipt_for(local, 4).rpartition(".")[2]
    altered = KEY.sign(RECEIPT_TYPE, replace(claims, hash="f" * 64)).rpartition(".")[0]
    elsewhere = KEY.sign(RECEIPT_TYPE, replace(claims, match_id="another"))
    for receipt in (f"{altered}.{signature}", elsewhere):
        assert found(verify(record_of(local), [receipt])) == [(4, "BAD_RECEIPT")]


def test_a_receipt_and_a_records_signature_do_not_pass_for_each_other(game):
    document = record_of(finished(game))
    with pytest.raises(Unreadable, match="no receipt"):
        read_receipt(document["signature"])
    document["signature"] = KEY.sign(RECEIPT_TYPE, {"matchId": "local"})
    assert found(verify(document)) == [(None, "BAD_SIGNATURE")]
