import time
from random import Random
from types import SimpleNamespace

import pytest
from openskill.models import BradleyTerryFull

from projections.index import leaderboards, rerating
from service.worker import follower
from tests.harness import Party, eventually, refused
from tests.harness.sittings import bid, flush, play_among_bots, serve, status, with_bots

LEADERBOARD = """query($after: String, $first: Int! = 100) {
    leaderboard(game: "bids", after: $after, first: $first) {
        nodes { rank player { id name } points mu sigma matchCount winCount }
        pageInfo { hasNextPage endCursor } } }"""
RATING = """query($id: ID!) {
    player(id: $id) { rating(game: "bids") { mu sigma matchCount winCount } } }"""
RESULT = "nodes { matchId place score resigned rated pointsBefore pointsAfter }"
RESULTS = f"""query($id: ID!, $after: String, $first: Int! = 100) {{
    results(playerId: $id, after: $after, first: $first) {{ {RESULT} pageInfo {{ endCursor }} }}
}}"""


def rows(players):
    """The leaderboard's rows for these players, in their order; None for one who has none."""
    nodes = players[0].ask(LEADERBOARD)["leaderboard"]["nodes"]
    by_id = {node["player"]["id"]: node for node in nodes}
    return [by_id.get(player.id) for player in players]


def skills(players):
    """Their numbers, whether or not the leaderboard lists them."""
    ratings = (player.ask(RATING, id=player.id)["player"]["rating"] for player in players)
    return [rating and tuple(rating.values()) for rating in ratings]


def results(player):
    return player.ask(f"{{ myResults {{ {RESULT} }} }}")["myResults"]["nodes"]


def in_public(server, game="bids", seats=2, **options):
    return Party(server, game, seats, visibility="PUBLIC", **options)


def seated(server, players, **options):
    options = {"visibility": "PUBLIC"} | options
    created = players[0].command("createMatch", game="bids", seats=len(players), **options)["match"]
    for player in players[1:]:
        player.command("joinMatch", inviteCode=created["inviteCode"])
    return SimpleNamespace(id=created["matchId"], players=players, host=players[0])


def rule(server, table, verdict="VOIDED"):
    opened = table.host.command(
        "openDispute", "id", "OpenDisputeInput", matchId=table.id, version=1, reason="Unfair"
    )
    ruling = {"disputeId": opened["id"], "verdict": verdict, "reason": "Looked into it"}
    server.with_role("referee").command("resolveDispute", "id", "ResolveDisputeInput", **ruling)


def test_several_seats_and_ties_get_openskills_numbers(server):
    table = bid(in_public(server, "bids", 4), 2, 2, 1, 0)
    model = BradleyTerryFull()
    expected = model.rate([[model.rating()] for _ in range(4)], ranks=[1, 1, 2, 3])
    assert skills(table.players) == [
        (skill.mu, skill.sigma, 1, wins)
        for (skill,), wins in zip(expected, (1, 1, 0, 0), strict=True)
    ]
    first, joint, third, last = rows(table.players)
    assert (first["rank"], third, last) == (joint["rank"], None, None)
    assert first["points"] == expected[0][0].ordinal() == results(table.host)[0]["pointsAfter"]


def test_the_leaderboard_pages_from_the_most_points_down(server):
    bid(in_public(server, "bids", 4), 2, 2, 2, 0)
    reader = bid(in_public(server, "bids", 4), 2, 1, 1, 0).host
    whole = reader.ask(LEADERBOARD)["leaderboard"]["nodes"]
    paged, info = [], {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        page = reader.ask(LEADERBOARD, first=3, after=info["endCursor"])["leaderboard"]
        paged, info = paged + page["nodes"], page["pageInfo"]
    points = [row["points"] for row in whole]
    assert paged == whole
    assert points == sorted(points, reverse=True)
    assert [row["rank"] for row in whole] == [1 + points.index(mine) for mine in points]


def test_nobody_is_listed_for_losses_alone(server):
    winner, loser = players = [server.guest(), server.guest()]
    for _ in range(2):
        bid(seated(server, players), 1, 0)
    assert [row and row["matchCount"] for row in rows(players)] == [2, None]
    assert winner.ask(RATING, id=loser.id)["player"]["rating"]["matchCount"] == 2
    her_win = bid(seated(server, players), 0, 1)
    first, second = rows(players)
    assert (first["rank"] < second["rank"], second["matchCount"]) == (True, 3)
    rule(server, her_win)
    eventually(lambda: rows(players)[1] is None)


def test_a_match_with_a_bot_is_a_result_but_is_not_rated(server):
    table = with_bots(server, "bids", 2, visibility="PUBLIC")
    play_among_bots(table)
    assert rows(table.players) == [None]
    assert [(r["rated"], r["pointsAfter"]) for r in results(table.host)] == [(False, None)]


def test_resigning_at_once_is_a_rated_loss_that_puts_nobody_on_the_board(server):
    table = in_public(server, "bids")
    table.players[1].command("resign", matchId=table.id)
    assert rows(table.players) == [None, None]
    assert results(table.players[1])[0]["pointsAfter"] < 0
    assert [(r["place"], r["resigned"]) for r in results(table.players[1])] == [(2, True)]


def test_a_match_that_bots_finished_for_everyone_is_not_rated(server):
    table = in_public(server, "wishes", 3, clockSeconds=60)
    eventually(lambda: server.time.jump(10) or status(table) == "FINISHED")
    assert [result["rated"] for result in results(table.host)] == [False]


def test_private_results_show_only_to_the_player_and_to_referees(server):
    players = [server.guest(), server.guest()]
    public, private = (
        bid(seated(server, players, visibility=visibility), 1, 0).id
        for visibility in ("PUBLIC", "PRIVATE")
    )

    def listed(reader, **paging):
        page = reader.ask(RESULTS, id=players[0].id, **paging)["results"]
        return [node["matchId"] for node in page["nodes"]], page["pageInfo"]["endCursor"]

    assert listed(players[0])[0] == listed(server.with_role("referee"))[0] == [private, public]
    assert listed(server.guest())[0] == [public]
    assert listed(players[0], after=listed(players[0], first=1)[1])[0] == [public]
    with refused("UNAUTHENTICATED"):
        listed(server.anonymous())
    with refused("NOT_FOUND"):
        players[0].ask(RESULTS, id=public)


@pytest.mark.parametrize("ruled", ["in mid-match", "afterwards"])
def test_a_voided_result_drops_out(server, ruled):
    table = in_public(server, "bids")
    if ruled == "in mid-match":
        rule(server, table)
    bid(table, 2, 0)
    if ruled == "afterwards":
        assert rows(table.players)[0]
        assert all(skills(table.players))
        rule(server, table)
    assert rows(table.players) == skills(table.players) == [None, None]
    assert results(table.host) == []


def test_an_erased_player_leaves_the_leaderboard(server):
    stays, goes = bid(in_public(server, "bids"), 2, 2).players
    erase = "mutation($id: ID!) { erasePlayer(id: $id) { __typename } }"
    server.with_role("admin").ask(erase, id=goes.id)
    assert [row and row["player"]["name"] for row in rows([stays, goes])] == ["Player 0", None]


def test_voids_leave_what_never_playing_would_and_any_rebuild_agrees(deployment, monkeypatch):
    server, rng = serve(deployment), Random(7)
    players, twins = ([server.guest() for _ in range(5)] for _ in range(2))
    tables, voided = [], (1, 4)
    for number in range(8):
        company = rng.sample(range(5), rng.choice([2, 2, 3]))
        amounts = [rng.randrange(3) for _ in company]
        tables.append(bid(seated(server, [players[at] for at in company]), *amounts))
        if number not in voided:
            bid(seated(server, [twins[at] for at in company]), *amounts)
        if number - 2 in voided:
            rule(server, tables[number - 2])
    rule(server, tables[1])
    rule(server, tables[0], "UPHELD")
    assert skills(players) == skills(twins)

    def everything():
        eventually(lambda: "errors" not in players[0].post(LEADERBOARD).json())
        return rows(players), [results(player) for player in players]

    live = everything()
    for batch in (3, 37, 10_000):
        monkeypatch.setattr(follower, "_BATCH", batch)
        flush(server)
        assert everything() == live


def test_voidings_share_one_pass_and_the_lists_answer_while_it_runs(deployment, monkeypatch):
    server = serve(deployment)
    players, twins = ([server.guest() for _ in range(3)] for _ in range(2))
    tables, voided = [], (3, 0, 5)
    for number in range(7):
        company = [number % 3, (number + 1) % 3]
        tables.append(bid(seated(server, [players[at] for at in company]), 1, 0))
        if number not in voided:
            bid(seated(server, [twins[at] for at in company]), 1, 0)
    before, go_on, ends = skills(players), rerating.go_on, []
    finish = rerating._finish
    monkeypatch.setattr(rerating, "_PAGE", 2)
    monkeypatch.setattr(rerating, "_finish", lambda *given: ends.append(finish(*given)))
    monkeypatch.setattr(rerating, "go_on", lambda _: time.sleep(0.01))
    for number in voided:  # Each comes in when the pass has gone a page further.
        rule(server, tables[number])
        assert skills(players) == before
        assert tables[number].id not in str(results(tables[number].host))
        assert players[0].ask("{ myData }")
        with deployment.opened() as database, database.transaction() as execute:
            go_on(execute)
    monkeypatch.setattr(rerating, "go_on", go_on)
    eventually(lambda: skills(players) == skills(twins))
    assert len(ends) == 1


def test_no_rank_is_counted_unless_it_is_selected(server, monkeypatch):
    reader = bid(in_public(server, seats=4), 1, 1, 1, 1).host
    for _ in range(2):
        bid(in_public(server), 2, 1)
    counted, rank_of = [], leaderboards.rank_of

    def counting(*given):
        counted.append(1)
        return rank_of(*given)

    monkeypatch.setattr("service.usecases.lists.ratings.rank_of", counting)
    monkeypatch.setattr("service.store.history._FIRST_PAGE", 1)
    page = '{ leaderboard(game: "bids", after: "1", first: 3) { nodes { %s } } }'
    reader.ask(page % 'points player { rating(game: "bids") { points } }')
    assert not counted
    reader.ask(page % "rank")
    assert len(counted) == 1
