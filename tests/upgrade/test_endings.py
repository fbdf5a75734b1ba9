"""Matches end as in release 1.0 until the upgrade is finished, and then by the new rules."""

import json
import subprocess

import jsonschema

from projections.lists.store import ListStore
from service.worker.indexer import Indexer
from tests import ROOT
from tests.harness import Party, eventually, refused
from tests.harness.desk import delete_me, record
from tests.harness.sittings import NO_OUTAGES, Time, play_among_bots, seats, serve, status
from tests.service.usecases.test_refereeing import abandon, void
from tests.service.worker.test_ratings import skills
from tests.stores.release import first_release_command
from tests.upgrade.unfinished import finish, unfinished


def test_the_first_verifier_declines_a_conceded_match_and_does_not_call_it_forged(api):
    table = Party(api).play(2)
    table.host.command("resign", matchId=table.id)
    document = record(table.host, table.id)
    schema = (ROOT / "openapi" / "record-2.schema.json").read_text(encoding="utf-8")
    jsonschema.validate(json.loads(document), json.loads(schema))
    command = [*first_release_command(), "verify", "-"]
    done = subprocess.run(command, input=document, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "newer format 2" in done.stderr


def test_the_new_rules_begin_with_the_finish_and_change_no_old_number(cluster):
    time, settings = Time(), {"idle_seconds": 7200, "rated_matches": "public", **NO_OUTAGES}
    server = serve(unfinished(cluster), time, **settings)
    old, idle, deserted = Party(server, "bids"), Party(server), Party(server, clockSeconds=86400)
    waiting = Party(server, seats=3, present=2, firstSeat=1)
    assert old.players[1].command("resign", matchId=old.id)["match"]["status"] == "PLAYING"
    assert play_among_bots(old) == "FINISHED"
    for player in (waiting.players[1], deserted.players[1]):
        delete_me(player)
    eventually(lambda: waiting.host.match(waiting.id)["version"] == 3)
    assert waiting.host.match(waiting.id, "firstSeat") == {"firstSeat": 1}
    for rule in (abandon, void):
        with refused("FORBIDDEN"):
            rule(server.with_role("referee"), deserted)
    with refused("FORBIDDEN"):
        Party(server, rated=False)
    time.jump(7201)
    eventually(lambda: status(idle) == "ABANDONED")
    assert seats(deserted, "forfeited") == [None, None]
    for table in (old, idle, deserted, waiting):
        assert json.loads(record(table.host, table.id))["format"] == 1
    before = skills(old.players)
    assert before[0][0] > 25

    finish(cluster)
    eventually(lambda: not server.app[ListStore].is_first_format)
    new = Party(server, "bids", visibility="PUBLIC")
    assert new.players[1].command("resign", matchId=new.id)["match"]["status"] == "FINISHED"
    server.call(server.app[Indexer].start_afresh())
    server.call(server.app[Indexer].catch_up())
    eventually(lambda: skills(new.players)[1])
    assert (skills(old.players), skills(new.players)[0]) == (before, None)
