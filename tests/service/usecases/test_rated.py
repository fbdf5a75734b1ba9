"""Which matches count for the leaderboard."""

from tests.harness import Party, refused
from tests.harness.sittings import bid, serve
from tests.service.worker.test_ratings import results, rows, rule, seated


def is_rated(table):
    return table.host.match(table.id, "rated")["rated"]


def test_only_a_public_match_is_rated_unless_its_host_says_otherwise(embedded):
    server, public = serve(embedded), {"visibility": "PUBLIC"}
    for terms, rated, listed in (
        ({}, False, False),
        ({"rated": True}, True, False),
        (public, True, True),
        (public | {"rated": False}, False, False),
    ):
        table = bid(Party(server, "bids", **terms), 1, 0)
        assert is_rated(table) == results(table.host)[0]["rated"] == rated
        assert [*map(bool, rows(table.players))] == [listed, False]
        assert table.audit()["ok"]
        table.id = table.host.command("rematch", matchId=table.id)["match"]["matchId"]
        assert is_rated(table) == rated


def test_a_rated_public_match_puts_her_on_the_board_with_all_her_numbers(deployment):
    server = serve(deployment)
    players = [server.guest(), server.guest()]
    bid(seated(server, players, visibility="PRIVATE", rated=True), 1, 0)
    query = 'query($id: ID) { player(id: $id) { rating(game: "bids") { rank matchCount } } }'
    own, others = (asker.ask(query, id=players[0].id)["player"]["rating"] for asker in players)
    assert (own, others, rows(players)) == ({"rank": 1, "matchCount": 1}, None, [None, None])
    public = bid(seated(server, players), 0, 1)
    assert [row["matchCount"] for row in rows(players)] == [2, 2]
    rule(server, public)
    assert rows(players) == [None, None]


def test_an_operator_can_keep_private_play_unrated(embedded):
    lenient = serve(embedded)
    earlier = bid(Party(lenient, "bids", rated=True), 1, 0)
    lenient.stop()
    server = serve(embedded, rated_matches="public")
    with refused("FORBIDDEN"):
        Party(server, "bids", rated=True)
    assert rows(bid(Party(server, "bids"), 1, 1).players) == [None, None]
    assert all(rows(bid(Party(server, "bids", visibility="PUBLIC"), 1, 1).players))
    earlier.move_to(server)
    assert is_rated(earlier)
    earlier.id = earlier.host.command("rematch", matchId=earlier.id)["match"]["matchId"]
    assert not is_rated(earlier)


def test_ten_guests_who_resign_at_once_lift_nobody(embedded):
    server = serve(embedded)
    farmer = server.guest()
    for _ in range(10):
        terms = {"game": "bids", "seats": 2, "visibility": "PUBLIC"}
        code = farmer.command("createMatch", **terms)["match"]["inviteCode"]
        guest = server.guest()
        match_id = guest.command("joinMatch", inviteCode=code)["match"]["matchId"]
        resigned = guest.command("resign", matchId=match_id, commandId="once")
        assert guest.command("resign", matchId=match_id, commandId="once") == resigned
    assert [(one["place"], one["pointsAfter"]) for one in results(farmer)] == [(1, 0)] * 10
    assert rows([farmer]) == [None]
