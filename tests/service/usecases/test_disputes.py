import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from domain.streams.disputes import MOST_DISPUTES
from service.store.database import Database
from tests.harness import ApiError, Party, refused
from tests.harness.desk import (
    DISPUTE,
    looks,
    open_dispute,
    read_dispute,
    record,
    resolve,
    verified,
)

PAGE = """query($after: String, $first: Int! = 100) { openDisputes(after: $after, first: $first) {
    nodes { id canRule } pageInfo { hasNextPage endCursor } } }"""


@pytest.fixture(scope="module")
def referee(server):
    return server.with_role("referee")


def waiting(referee, **paging):
    return [node["id"] for node in referee.ask(PAGE, **paging)["openDisputes"]["nodes"]]


def test_a_dispute_carries_its_audit_and_every_player_sees_all_but_its_reason(server):
    table = Party(server).play(3)
    dispute = open_dispute(table.players[1], table.id, 4, "  Odd spin.\r\nVery odd. ")
    assert dispute["audit"] == {"ok": True, "entriesChecked": 5, "findings": []}
    assert (dispute["version"], dispute["seat"], dispute["ruling"]) == (4, 1, None)
    assert dispute["reason"] == "Odd spin.\nVery odd."
    assert read_dispute(table.players[1], dispute["id"]) == dispute
    without_reason = dispute | {"reason": None}
    assert table.host.match(table.id, f"disputes {{ {DISPUTE} }}")["disputes"] == [without_reason]
    assert read_dispute(table.host, dispute["id"]) == without_reason


@pytest.mark.parametrize("verdict", ["DISMISSED", "UPHELD", "VOIDED"])
def test_a_ruling_adds_to_the_history_and_edits_none_of_it(server, referee, verdict):
    table = Party(server).play(2)
    before = json.loads(record(table.host, table.id))
    dispute = open_dispute(table.host, table.id)
    assert dispute["id"] in waiting(referee)
    resolve(referee, dispute, verdict, "I checked.")
    ruling = read_dispute(table.players[1], dispute["id"])["ruling"]
    assert (ruling["verdict"], ruling["reason"]) == (verdict, "I checked.")
    assert ruling["referee"]["id"] == referee.id
    assert dispute["id"] not in waiting(referee)
    after = record(table.host, table.id)
    assert json.loads(after)["entries"] == before["entries"]
    assert verified(after).ok
    voided = table.host.match(table.id, "voided", version=1)["voided"]
    assert voided == verified(after).voided == (verdict == "VOIDED")
    with refused("WRONG_STATUS"):
        resolve(referee, dispute, "UPHELD")


def test_reasons_reach_no_spectator_and_never_enter_the_log(server, referee):
    table = Party(server, visibility="PUBLIC")
    dispute = open_dispute(table.host, table.id, reason="Quince complains")
    assert resolve(referee, dispute, reason="Quince is wrong")["reason"] == "Quince complains"
    spectator = server.guest()
    (seen,) = spectator.match(table.id, f"disputes {{ {DISPUTE} }}")["disputes"]
    assert (seen["reason"], seen["ruling"]["reason"]) == (None, None)
    assert read_dispute(spectator, dispute["id"]) == seen
    assert "Quince" not in record(table.host, table.id)
    states = server.deployment.sql("SELECT state FROM stored_events")
    assert not any(b"Quince" in bytes(state) for (state,) in states)


def test_an_outsider_learns_nothing_of_a_private_matchs_dispute(server):
    table = Party(server)
    dispute = open_dispute(table.host, table.id)
    with refused("FORBIDDEN"):
        read_dispute(server.guest(), dispute["id"])
    with refused("UNAUTHENTICATED"):
        read_dispute(server.anonymous(), dispute["id"])
    for unknown in (str(uuid4()), table.id, "nonsense"):
        with refused("NOT_FOUND"):
            read_dispute(table.host, unknown)


@pytest.mark.parametrize("field", ["record", "disputes { reason }"])
def test_repeating_an_old_command_shows_a_removed_player_nothing_new(server, field):
    table = Party(server, present=1, awaitEntropy=True)
    ousted, joining = server.guest(), {"inviteCode": table.code, "commandId": "join"}
    ousted.command("joinMatch", **joining)
    table.host.command("removePlayer", matchId=table.id, seat=1)
    table.host.command("cancelMatch", matchId=table.id)
    open_dispute(table.host, table.id)
    with refused("FORBIDDEN"):
        ousted.command("joinMatch", f"match {{ {field} }}", **joining)


def test_a_refused_dispute_stores_nothing(server, referee):
    table, unstarted = Party(server, visibility="PUBLIC"), Party(server, present=1)
    spectator = server.guest()
    before = server.deployment.stored_rows()
    for code, who, match_id, given in [
        ("FORBIDDEN", spectator, table.id, {}),
        ("FORBIDDEN", referee, table.id, {}),
        ("UNAUTHENTICATED", server.anonymous(), table.id, {}),
        ("NOT_FOUND", table.host, str(uuid4()), {}),
        ("WRONG_STATUS", unstarted.host, unstarted.id, {"version": 1}),
        ("BAD_INPUT", table.host, table.id, {"version": 0}),
        ("BAD_INPUT", table.host, table.id, {"version": 3}),
        ("BAD_INPUT", table.host, table.id, {"reason": " \n"}),
        ("BAD_INPUT", table.host, table.id, {"reason": "a\x1b[2J"}),
        ("BAD_INPUT", table.host, table.id, {"commandId": ""}),
        ("TOO_LARGE", table.host, table.id, {"reason": "x" * 1001}),
    ]:
        with refused(code):
            open_dispute(who, match_id, **given)
    assert server.deployment.stored_rows() == before


def test_only_a_referee_without_a_seat_rules(server):
    table = Party(server)
    dispute = open_dispute(table.host, table.id)
    seated = server.with_role("referee", player=table.players[1].id)
    for who in (table.host, server.with_role("admin"), seated):
        with refused("FORBIDDEN"):
            resolve(who, dispute)
    with refused("FORBIDDEN"):
        waiting(table.host)
    assert not read_dispute(seated, dispute["id"])["canRule"]
    assert read_dispute(server.with_role("referee"), dispute["id"])["canRule"]


def test_a_client_can_tell_whether_to_show_the_desk(server):
    assert server.with_role("referee", "admin").ask("{ myRoles }") == {
        "myRoles": ["ADMIN", "REFEREE"]
    }
    assert server.guest().ask("{ myRoles }") == server.anonymous().ask("{ myRoles }")
    assert server.guest().ask("{ myRoles }") == {"myRoles": []}


def test_a_repeated_command_gives_its_first_outcome(server, referee):
    table = Party(server)
    dispute = open_dispute(table.host, table.id, commandId="a")
    others = open_dispute(table.players[1], table.id, commandId="a")
    assert others["id"] != dispute["id"]
    ruled = resolve(referee, dispute, commandId="a")
    before = server.deployment.stored_rows()
    assert open_dispute(table.host, table.id, commandId="a") == dispute
    assert resolve(referee, dispute, commandId="a") == ruled
    for changed in ({"version": 1}, {"reason": "Other."}):
        with refused("COMMAND_ID_REUSED"):
            open_dispute(table.host, table.id, commandId="a", **changed)
    for changed in ({"verdict": "VOIDED"}, {"reason": "Other."}, {"dispute": others}):
        with refused("COMMAND_ID_REUSED"):
            resolve(referee, **{"dispute": dispute, "commandId": "a", **changed})
    assert server.deployment.stored_rows() == before


def test_open_disputes_come_in_pages_oldest_first(server, referee):
    table = Party(server)
    opened = [open_dispute(table.host, table.id)["id"] for _ in range(3)]
    paged, info = [], {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        page = referee.ask(PAGE, after=info["endCursor"], first=2)["openDisputes"]
        paged, info = paged + [node["id"] for node in page["nodes"]], page["pageInfo"]
    assert paged == waiting(referee)
    assert paged[-3:] == opened


def test_the_audit_of_a_running_match_keeps_its_secrets(embedded, caplog):
    server = embedded.serve(worker=False)
    table = Party(server, "wishes", 3)
    while not table.updates[-1]["entry"]["move"] or "give" not in str(table.updates[-1]["entry"]):
        table.play()
    version, move = table.latest["version"], table.updates[-1]["entry"]["move"]["notation"]
    where = "WHERE originator_id = ? AND originator_version = ?", f"match:{table.id}", version
    ((state,),) = embedded.sql(f"SELECT state FROM stored_events {where[0]}", *where[1:])
    forged = state.replace(b'"wishNumber":', b'"wishNumber":1', 1)
    embedded.tamper(f"UPDATE stored_events SET state = ? {where[0]}", forged, *where[1:])
    audit = open_dispute(table.host, table.id, version)["audit"]
    assert {finding["version"] for finding in audit["findings"]} == {version}
    assert move not in str(audit)
    assert "wishNumber" not in str(audit)
    assert f"Match {table.id} fails its audit" in caplog.text


def test_racing_replicas_agree_on_one_dispute_one_ruling_and_the_bound(cluster):
    replicas = [cluster.serve(), cluster.serve(worker=False)]
    table, referee = Party(replicas[0]), replicas[0].with_role("referee")

    def race(client, act, times=8):
        def attempt(number):
            try:
                return act(client.on(replicas[number % 2]), number)
            except ApiError as error:
                return error.code

        with ThreadPoolExecutor(times) as pool:
            return list(pool.map(attempt, range(times)))

    dispute, *rest = race(table.host, lambda her, _: open_dispute(her, table.id, commandId="one"))
    assert rest == [dispute] * 7
    rulings = race(referee, lambda her, n: resolve(her, dispute, reason=f"Ruling {n}"))
    assert rulings.count("WRONG_STATUS") == 7
    more = race(table.host, lambda her, _: open_dispute(her, table.id))
    assert more.count("FORBIDDEN") == 8 - (MOST_DISPUTES - 1)
    race(referee, lambda her, _: her.match(table.id, "version", wholeTruth=True))
    assert looks(table.host, table.id) == [(referee.id, 2)]
    names = 3
    assert cluster.stored_rows()[1] == names + MOST_DISPUTES + 1
    assert open_dispute(table.players[1], table.id)["seat"] == 1


def test_warm_queries_do_not_touch_the_database(cluster, monkeypatch):
    server, _ = cluster.serve(worker=False), cluster.serve()
    disputed, quiet, referee = Party(server), Party(server), server.with_role("referee")
    dispute = open_dispute(disputed.host, disputed.id)
    selection = f"voided disputes {{ {DISPUTE} }} refereeLooks {{ nodes {{ version }} }}"

    def ask_everything():
        matches = [referee.match(table.id, selection) for table in (disputed, quiet)]
        return matches, read_dispute(referee, dispute["id"])

    cold = ask_everything()
    monkeypatch.setattr(server.app[Database]._datastore, "get_connection", None)
    assert ask_everything() == cold
    with refused("INTERNAL"):
        record(referee, quiet.id)
