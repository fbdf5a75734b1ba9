"""Records with banks, open and optional moves, early starts and no winner, honest and forged."""

import json
from datetime import datetime, timedelta
from functools import cache

import pytest
from fairtable_client import verify_record as verify_without_rules
from fairtable_proofs.values import canonical_json

from domain.audit.attribution import proven_by
from domain.game.audience import SPECTATOR, Viewer
from domain.match import commands as cmd
from domain.record import read_record
from domain.report.match_page import match_report
from domain.report.story import story_of
from domain.testing.local_match import player_in
from domain.testing.signed_match import SignedMatch
from service.cli.narration import forfeit_lines
from tests import forgery
from tests.domain.match.shapes import RAFT, WITH_SHAPES
from tests.domain.match.sittings import REASON, REFEREE
from tests.domain.match.tables import HOST
from tests.domain.match.test_banks import after, arranged
from tests.domain.match.test_shapes import scattered, table
from tests.domain.record import matches
from tests.domain.record.matches import audit, found, record_of, verify
from tests.examples.go import GO


@pytest.fixture(autouse=True)
def with_the_small_games(monkeypatch):
    monkeypatch.setattr(matches, "installed_games", lambda: WITH_SHAPES)


@cache
def auction():
    """It starts early, with pairs, and has open bids."""
    local = scattered(SignedMatch, options='{"pairs":true}', bank=cmd.Bank(60, 2)).commit()
    local.ask(cmd.StartMatch(), HOST)
    local.reveal()
    for seat in (0, 2, 5, 7):
        local.ask(cmd.Play(f"bid {seat + 1000}"), player_in(seat))
    return local


@cache
def sunken_raft():
    local = table(RAFT, 3, SignedMatch, bank=cmd.Bank(60)).fill()
    for seat, verb in [(1, "cheer"), (0, "drift"), (0, "cheer"), (1, "drift")]:
        local.play(seat, verb)
    local.ask(cmd.Resign(), player_in(2))
    local.ask(cmd.BotPlay("drift", seat=2))
    return local


@cache
def lost_on_time():
    local = table(GO, 2, SignedMatch, first_seat=0, bank=cmd.Bank(60, 5), clock_seconds=50).fill()
    for seat, notation in [(0, "D4"), (0, "undo"), (1, "allow"), (0, "Q16"), (1, "pass")]:
        after(local, 12.3456).play(seat, notation)
    after(local, 9).ask(cmd.RefundBanks((4000, 250)))
    local.now = local.match.outline.next_deadline
    local.ask(cmd.ForfeitOnTime())
    return local


@cache
def called_off():
    local = arranged(clock_seconds=5)
    after(local, 29).ask(cmd.CallOff())
    return local


@cache
def awarded():
    local = arranged(bank=cmd.Bank(60)).commit()
    for seat in (0, 2):
        local.ask(cmd.AddShare(local.signer(player_in(seat)).reveal()), player_in(seat))
    local.ask(cmd.RefereeForfeit(REASON, seat=1), REFEREE)
    return local


def effect(body, kind):
    return next((one for one in body["effects"] if one["type"] == kind), None)


def changing(kind, **fields):
    return lambda body: effect(body, kind).update(fields)


def a_moment_early(body):
    at = datetime.fromisoformat(body["at"]) - timedelta(milliseconds=1)
    body["at"] = json.loads(canonical_json(at))


def drain_a_bank(body):
    effect(body, "BanksCounted")["millisLeft"][0] -= 1


def hasten_the_deadline(body):
    effect(body, "SeatsAwaited")["waits"][0]["deadline"] = body["at"]


def raise_the_bid(body):
    body["command"]["notation"], body["move"]["coins"] = "bid 5000", 5000
    effect(body, "AuctionOffered")["coins"] = 5000


def declare_a_win(body):
    effect(body, "MatchFinished")["standings"][0]["place"] = 1


def as_her_turn(body):
    body["effects"].remove(effect(body, "OptionalMoveMade"))


FORGERIES = [
    (auction, "AuctionOffered", raise_the_bid, "BAD_PLAYER_SIGNATURE"),
    (auction, "SeatsRemoved", changing("SeatsRemoved", seatsStaying=[0, 2, 5]), "WRONG_EFFECT"),
    (sunken_raft, "OptionalMoveMade", lambda b: b["command"].pop("proof"), "BAD_PLAYER_SIGNATURE"),
    (lost_on_time, "GoPlaced", drain_a_bank, "WRONG_EFFECT"),
    (lost_on_time, "GoPassed", hasten_the_deadline, "WRONG_EFFECT"),
    (lost_on_time, "ClocksExtended", drain_a_bank, "WRONG_EFFECT"),
    (lost_on_time, "PlayerForfeited", a_moment_early, "EARLY_TIMEOUT"),
    (lost_on_time, "PlayerForfeited", changing("PlayerForfeited", seat=1), "WRONG_EFFECT"),
    (called_off, "OpeningMissed", a_moment_early, "EARLY_TIMEOUT"),
    (called_off, "OpeningMissed", changing("OpeningMissed", absentSeats=[0]), "WRONG_EFFECT"),
    (awarded, "PlayerForfeited", changing("PlayerForfeited", seat=0), "WRONG_EFFECT"),
]
FOUND_ONLY_BY_THE_RULES = [
    (sunken_raft, "MatchFinished", declare_a_win, "WRONG_STANDINGS"),
    (sunken_raft, "OptionalMoveMade", as_her_turn, "WRONG_EFFECT"),
]
SCENES = [auction, sunken_raft, lost_on_time, called_off, awarded]


def forged(scene, kind, edit):
    """The record with the first entry that has such an effect changed, and that entry's version."""
    local = scene()
    version = forgery.first_version(local.links, lambda body: effect(body, kind))
    links = forgery.resealed(forgery.edited(local.links, version, edit), local.seed)
    return record_of(local, links), version


def honest_records(scene):
    local = scene()
    unfinished = local.forked(local.match.version - 1)
    viewers = (SPECTATOR, Viewer(0), Viewer(1))
    return [record_of(local), *(record_of(unfinished, viewer=viewer) for viewer in viewers)]


@pytest.mark.parametrize("scene", SCENES)
def test_an_honest_record_verifies_with_the_rules_and_without(scene):
    for record in honest_records(scene):
        assert found(verify(record)) == []
        assert not verify_without_rules(json.dumps(record)).findings


@pytest.mark.parametrize(("scene", "kind", "edit", "code"), FORGERIES + FOUND_ONLY_BY_THE_RULES)
def test_a_forgery_is_found_in_its_entry(scene, kind, edit, code):
    record, version = forged(scene, kind, edit)
    assert found(verify(record))[0] == (version, code)


@pytest.mark.parametrize(("scene", "kind", "edit", "code"), FORGERIES)
def test_the_python_library_finds_it_without_the_rules(scene, kind, edit, code):
    record, version = forged(scene, kind, edit)
    assert found(verify_without_rules(json.dumps(record))) == [(version, code)]


def test_the_report_says_that_nobody_won_a_match_that_was_played_out():
    story = story_of(read_record(canonical_json(record_of(sunken_raft()))), WITH_SHAPES, None)
    assert "played to its end, and nobody won" in match_report(story, {}, {})


def test_a_forfeit_on_time_is_listed_as_the_servers_word():
    version = lost_on_time().match.version
    sentence = f"Only the server's word: seat 0's forfeit on time in entry {version}."
    assert sentence in proven_by(audit(lost_on_time()))
    (line,) = forfeit_lines(read_record(canonical_json(record_of(lost_on_time()))))
    assert line == f"Seat 0 forfeited on time, by the server's clock, in entry {version}."
