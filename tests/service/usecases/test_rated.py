"""Which matches count for the leaderboard."""

from tests.harness import Party, refused
from tests.harness.sittings import bid, serve
from tests.service.worker.test_ratings import results, rows


def is_rated(table):
    return table.host.match(table.id, "rated")["rated"]


def test_a_match_is_rated_unless_its_host_says_no(embedded):
    server = serve(embedded)
    for terms, rated in (({}, True), ({"rated": True}, True), ({"rated": False}, False)):
        table = bid(Party(server, "bids", **terms), 1, 0)
        assert (
            is_rated(table) == results(table.host)[0]["rated"] == all(rows(table.players)) == rated
        )
        assert table.audit()["ok"]


def test_an_operator_can_keep_private_play_off_the_leaderboard(embedded):
    lenient = serve(embedded)
    earlier = bid(Party(lenient, "bids"), 1, 0)
    lenient.stop()
    server = serve(embedded, rated_matches="public")
    with refused("FORBIDDEN"):
        Party(server, "bids", rated=True)
    assert rows(bid(Party(server, "bids"), 1, 0).players) == [None, None]
    assert all(rows(bid(Party(server, "bids", visibility="PUBLIC"), 1, 0).players))
    earlier.move_to(server)
    assert is_rated(earlier)
    earlier.id = earlier.host.command("rematch", matchId=earlier.id)["match"]["matchId"]
    assert not is_rated(earlier)


def test_ten_guests_who_resign_at_once_lift_nobody(embedded):
    server = serve(embedded)
    farmer = server.guest()
    for _ in range(10):
        code = farmer.command("createMatch", game="bids", seats=2)["match"]["inviteCode"]
        guest = server.guest()
        match_id = guest.command("joinMatch", inviteCode=code)["match"]["matchId"]
        resigned = guest.command("resign", matchId=match_id, commandId="once")
        assert guest.command("resign", matchId=match_id, commandId="once") == resigned
    assert [(one["place"], one["pointsAfter"]) for one in results(farmer)] == [(1, 0)] * 10
    assert rows([farmer]) == [None]
