"""Reports from the API: who gets one, and with which names and words."""

from service.store.index import Index
from service.usecases.proof import reporting
from tests.harness import Party, refused
from tests.harness.damage import RULE
from tests.harness.reports import MARKUP, Report
from tests.harness.sittings import play_among_bots, with_bots

ON_A_PLAYER = "query($id: ID!) { playerReport(id: $id) }"


def report_for(client, table):
    return Report(client.match(table.id, "report")["report"])


def test_a_report_comes_at_the_end_with_only_the_words_that_the_caller_may_read(api):
    table, referee = Party(api, visibility="PUBLIC").play(2), api.with_role("referee")
    table.host.ask("mutation($name: String!) { renameMe(name: $name) { id } }", name=MARKUP)
    assert table.host.match(table.id, "report")["report"] is None
    dispute = table.host.command(
        "openDispute", "id", "OpenDisputeInput", matchId=table.id, version=3, reason="Private"
    )
    referee.ask(RULE, id=dispute["id"], reason=f"Because {MARKUP}")
    table.finish()
    readers = (table.host, table.players[1], referee, api.guest())
    reports = [report_for(reader, table) for reader in readers]
    assert {report.headline for report in reports} == {"This match was played by the rules"}
    assert all(MARKUP in report.text and "Private" not in report.text for report in reports)
    assert [f"Because {MARKUP}" in report.text for report in reports] == [True, True, True, False]

    table.host.ask("mutation { deleteMe { __typename } }")
    assert MARKUP not in report_for(api.guest(), table).text


def test_rest_serves_a_report_as_a_page_to_save(api):
    table = Party(api).play(2)
    path = f"/v1/matches/{table.id}/report"
    assert api.http.get(path, headers=table.host.headers).json()["code"] == "WRONG_STATUS"
    table.host.command("resign", matchId=table.id)
    reply = api.http.get(path, headers=table.host.headers)
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    assert reply.headers["content-disposition"].startswith("attachment;")
    assert "gave up" in Report(reply.text).verdict


def test_a_report_tells_what_only_the_server_can_find(embedded):
    server = embedded.serve()
    table = Party(server).play(2)
    table.host.command("resign", matchId=table.id)
    server.call(server.app[Index].wait())
    embedded.tamper(
        """UPDATE index_matches SET summary = replace(summary, '"place":2', '"place":1')"""
    )
    assert report_for(table.host, table).headline == "Something is wrong with this match"


def test_a_players_report_has_her_results_against_people_and_bots(embedded):
    server = embedded.serve()
    table = with_bots(server, "glamour", 2)
    play_among_bots(table)
    player, rival = table.host, server.guest()
    won = int(player.match(table.id, "standings { seat place }")["standings"][0]["seat"] == 0)
    match = player.command("createMatch", game="glamour", seats=2)["match"]
    rival.command("joinMatch", inviteCode=match["inviteCode"])
    rival.command("resign", matchId=match["matchId"])
    for reader in (player, server.with_role("referee")):
        report = Report(reader.ask(ON_A_PLAYER, id=player.id)["playerReport"])
        assert report.headline == "All 2 matches were played by the rules"
        assert "Against people, this player won 1 of 1 match." in report.verdict
        assert f"Against the computer, this player won {won} of 1 match." in report.verdict
        assert len(report.charts) == 2
    teacher = server.with_role("referee", groups=["class-3"])
    assert "no finished matches" in teacher.ask(ON_A_PLAYER, id=player.id)["playerReport"]
    with refused("FORBIDDEN"):
        rival.ask(ON_A_PLAYER, id=player.id)


def test_a_players_report_goes_through_all_her_matches_or_says_that_it_has_not(api, monkeypatch):
    monkeypatch.setattr("service.store.index._MATCHES_AT_ONCE", 2)
    player, rival = api.guest(), api.guest()
    for _ in range(3):
        match = player.command("createMatch", game="glamour", seats=2)["match"]
        rival.command("joinMatch", inviteCode=match["inviteCode"])
        rival.command("resign", matchId=match["matchId"])
    for seconds, count in ((3600, 3), (-1, 2)):
        monkeypatch.setattr(reporting, "_LONGEST_SECONDS", seconds)
        report = Report(player.ask(ON_A_PLAYER, id=player.id)["playerReport"])
        assert report.headline == f"All {count} matches were played by the rules"
        assert ("the latest ones only" in report.text) == (count < 3)
