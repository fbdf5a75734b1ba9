import json

import pytest

from service.players.auth.caller import Caller
from service.usecases.officials.reading_disputes import ReadingDisputes
from service.usecases.proof.exporting import Exporting
from service.usecases.reading import Reading
from tests.harness import Party, refused
from tests.harness.desk import looks, open_dispute, record, verified

GAMES = [("friends-forever", 2), ("glamour", 2), ("wishes", 3)]


@pytest.mark.parametrize(("game", "seats"), GAMES)
def test_a_finished_matchs_record_verifies_and_confirms_every_receipt(embedded, game, seats):
    table = Party(embedded.serve(worker=False), game, seats).finish()
    receipts = [update["entry"]["receipt"] for update in table.updates]
    document = record(table.host, table.id)
    result = verified(document, receipts)
    assert (result.ok, result.status, result.entries_checked) == (True, "FINISHED", len(receipts))
    assert {check.outcome for check in result.receipts} == {"CONFIRMED"}
    assert json.loads(document)["seed"] == table.host.match(table.id, "seed")["seed"]


def test_a_running_matchs_record_holds_only_the_callers_view(server):
    table = Party(server, "wishes", 3, visibility="PUBLIC").play(4)
    for client, seat in [(table.players[1], 1), (server.guest(), None)]:
        document = record(client, table.id, version=1)
        parsed = json.loads(document)
        assert verified(document).ok
        assert (parsed["seed"], parsed["version"]) == (None, table.latest["version"])
        assert not any(entry["body"] for entry in parsed["entries"])
        diaries = parsed["view"]["table"]["diaries"]
        assert [d["seat"] for d in diaries if d["secrets"]] == ([] if seat is None else [seat])


def test_a_view_that_spectators_share_holds_no_secret_of_one_who_has_since_sat_down(server):
    table = Party(server, "wishes", 3, visibility="PUBLIC")
    open_dispute(table.host, table.id)
    spectator, seated = Caller(player_id=server.guest().id), Caller(player_id=table.host.id)
    shared = server.call(server.app[Reading].match(spectator, table.id, 1))
    assert (
        json.loads(server.call(server.app[Exporting].record_of(shared, seated)))["view"]["seat"]
        is None
    )
    (dispute,) = server.call(server.app[ReadingDisputes].disputes_of(shared, seated))
    assert server.call(dispute.reason()) is None


def test_a_private_matchs_record_is_for_its_players_and_referees(server):
    table = Party(server)
    with refused("FORBIDDEN"):
        record(server.guest(), table.id)
    assert verified(record(server.with_role("referee"), table.id)).ok


def test_each_new_look_at_a_running_matchs_secrets_is_logged_once(server):
    table, first, second = Party(server, "wishes", 3), *map(server.with_role, ["referee"] * 2)
    first.match(table.id, "record table { summary }")
    assert looks(table.host, table.id) == []
    for viewer in ({"asSeat": 1}, {"wholeTruth": True}, {"asSeat": 0, "version": 1}):
        first.match(table.id, "version", **viewer)
    table.play()
    first.match(table.id, "version", asSeat=2, version=2)
    seen = json.loads(record(second, table.id, wholeTruth=True))
    assert all(diary["secrets"] for diary in seen["view"]["table"]["diaries"])
    assert seen["seed"] is None
    expected = [(first.id, 3), (first.id, 4), (second.id, 4)]
    assert looks(table.players[2], table.id) == expected
    assert [(look["refereeId"], look["version"]) for look in seen["looks"]] == expected
    page = 'refereeLooks(after: "1", first: 1) { nodes { version } pageInfo { endCursor } }'
    assert table.host.match(table.id, page)["refereeLooks"] == {
        "nodes": [{"version": 4}],
        "pageInfo": {"endCursor": "2"},
    }


def test_a_look_that_cannot_be_logged_shows_nothing(embedded):
    server = embedded.serve(worker=False)
    table, referee = Party(server, "wishes", 3), server.with_role("referee")
    embedded.sql("""CREATE TRIGGER full BEFORE INSERT ON stored_events
        BEGIN INSERT INTO missing VALUES (1); END""")
    assert referee.match(table.id, "version") == {"version": 3}
    with refused("UNAVAILABLE"):
        referee.match(table.id, "version", wholeTruth=True)


def test_a_look_at_a_match_that_is_over_is_not_logged(server):
    table = Party(server, present=1)
    table.host.command("cancelMatch", matchId=table.id)
    record(server.with_role("referee"), table.id, wholeTruth=True)
    assert looks(table.host, table.id) == []


def test_a_seated_referee_sees_only_her_seats_view(server):
    table = Party(server, "wishes", 3)
    seated = server.with_role("referee", player=table.host.id)
    for viewer in ({"asSeat": 1}, {"wholeTruth": True}):
        with refused("FORBIDDEN"):
            seated.match(table.id, "version", **viewer)
    view = json.loads(record(seated, table.id, asSeat=0))["view"]
    assert (view["seat"], view["seesAll"]) == (0, False)
    assert looks(table.host, table.id) == []


def test_the_log_and_not_redis_says_whether_secrets_are_open(embedded):
    server = embedded.serve(worker=False)
    table = Party(server, present=1)
    table.host.command("cancelMatch", matchId=table.id)
    embedded.tamper("DELETE FROM stored_events WHERE originator_version = 2")
    assert table.host.match(table.id)["status"] == "ABANDONED"
    assert json.loads(record(table.host, table.id))["seed"] is None
    with refused("FORBIDDEN"):
        record(table.host, table.id, wholeTruth=True)


def test_a_tampered_match_is_exported_so_that_anyone_can_find_the_damage(embedded):
    server = embedded.serve(worker=False)
    table = Party(server).finish()
    embedded.tamper("DELETE FROM stored_events WHERE originator_version = 5")
    findings = verified(record(table.host, table.id)).findings
    assert (5, "ENTRY_MISSING") in [(finding.version, finding.code) for finding in findings]
