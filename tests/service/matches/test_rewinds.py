"""A server whose log has gone back in time."""

import json

import pytest

from projections.redis.keyspace import Keyspace
from service.matches.rewinds import Rewinds
from service.store.rewind_alarm import RewindAlarm
from tests.harness import Party, eventually, refused
from tests.harness.desk import record
from tests.harness.scraping import samples
from tests.harness.signing import SignedParty
from tests.harness.sittings import NO_OUTAGES, Time, entries, serve
from tests.service.cli.test_backup import back_up
from tests.service.cli.test_decisions import fairtable


def losing_a_move(deployment, party):
    """Gives the move, and what makes the log lose it."""
    mover, restore = party.mover, back_up(deployment)
    move = party.choose(mover)
    proof = mover.signer.move(move[0])
    mover.play(*move, proof=proof)
    return lambda: mover.play(*move, proof=proof), restore


def assert_held(play):
    def reason():
        with refused("UNAVAILABLE") as caught:
            play()
        return caught.value.reason

    assert eventually(reason) == "MATCH_HELD"


def move_to(party, server):
    party.host = party.host.on(server)
    for device in party.devices:
        device.client = device.client.on(server)


def test_signed_matches_are_held_until_the_restore_is_logged(cluster, caplog):
    server = cluster.serve(worker=False)
    party, unsigned = SignedParty.invited(server).start(), Party(server)
    play_again, restore = losing_a_move(cluster, party)
    restore()
    assert_held(play_again)
    assert "signed matches are held" in caplog.text
    assert samples(server)["fairtable_log_rewound",] == 1
    assert unsigned.play(2).audit()["ok"]
    SignedParty.invited(server).start().play()
    assert json.loads(record(party.host, party.id))["restores"] == []
    assert "gone back in time" in fairtable(cluster, "decisions", "-").stderr

    server.stop()
    move_to(party, server := cluster.serve())
    assert_held(play_again)
    assert fairtable(cluster, "restored", "--without-decisions").exit_code == 0
    assert party.host.match(party.id, "status") == {"status": "ABANDONED"}
    eventually(lambda: samples(server)["fairtable_log_rewound",] == 0)


@pytest.mark.parametrize("witness", ["Redis", "the process"])
def test_a_rewind_is_found_if_anything_remembers_the_lost_entry(cluster, witness):
    server = cluster.serve(worker=False)
    party = SignedParty.invited(server).start()
    play_again, restore = losing_a_move(cluster, party)
    if witness == "Redis":
        server.stop()
        restore()
        move_to(party, cluster.serve(worker=False))
    else:
        server.call(server.app[Rewinds].look())
        server.call(server.app[Keyspace].redis.flushall())
        restore()
    assert_held(play_again)


def test_a_dismissed_alarm_logs_nothing_and_gives_the_clock_its_time_back(cluster):
    server = serve(cluster, time := Time(), **NO_OUTAGES)
    party = SignedParty.invited(server, clockSeconds=60).start()
    play_again, restore = losing_a_move(cluster, party)
    restore()
    assert_held(play_again)
    time.jump(100)
    server.call(server.app[RewindAlarm].clear())
    eventually(lambda: "ClocksExtended" in repr(entries(party)))
    assert entries(party)[-1]["version"] == party.latest["version"] + 1
    assert json.loads(record(party.host, party.id))["restores"] == []


def test_the_operator_dismisses_the_alarm(cluster):
    party = SignedParty.invited(cluster.serve(worker=False)).start()
    assert fairtable(cluster, "dismiss-alarm").stdout == "There is no alarm.\n"
    play_again, restore = losing_a_move(cluster, party)
    restore()
    assert_held(play_again)
    assert fairtable(cluster, "dismiss-alarm").stdout == "The alarm is dismissed.\n"
    assert play_again()["entry"]["version"] == party.latest["version"] + 1
