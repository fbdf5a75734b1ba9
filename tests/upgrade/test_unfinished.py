"""A database that release 1.1.0 ran on without ever finishing its upgrade from 1.0."""

import gzip

from service.worker.indexer import Indexer
from tests.fixtures import FOLDER
from tests.harness import Party, eventually, refused
from tests.harness.desk import record, verified
from tests.stores.release import last_release_command

BOARD = "query($game: ID!) { leaderboard(game: $game) { nodes { points player { id } } } }"
RATING = "query($id: ID, $game: ID!) { player(id: $id) { rating(game: $game) { points } } }"
GAMES = ("friends-forever", "glamour", "wishes")


def boards(client):
    return [client.ask(BOARD, game=game) for game in GAMES]


def require_same_points(server, old_boards):
    """A referee also sees the ratings from private matches, which the open board leaves out."""
    referee = server.with_role("referee")
    for game, board in zip(GAMES, old_boards, strict=True):
        for row in board["leaderboard"]["nodes"]:
            found = referee.ask(RATING, id=row["player"]["id"], game=game)["player"]["rating"]
            assert found == {"points": row["points"]}


def is_rated(player):
    rows = boards(player)[0]["leaderboard"]["nodes"]
    return player.id in [row["player"]["id"] for row in rows]


def test_it_opens_with_its_ratings_and_rates_new_results_by_the_current_rules(cluster):
    dump = gzip.decompress((FOLDER / "1.0.0" / "postgres.sql.gz").read_bytes())
    cluster.postgres.restore(cluster.database_url, dump)
    old = cluster.spawn(program=last_release_command())
    with refused("FORBIDDEN"):
        Party(old, rated=False)
    finished, running = Party(old, visibility="PUBLIC").finish(), Party(old).play(2)
    # By the first rules, a match in which everybody gave up is not rated.
    deserted = Party(old, visibility="PUBLIC")
    for player in deserted.players:
        player.command("resign", matchId=deserted.id)
    eventually(lambda: deserted.host.match(deserted.id)["status"] != "PLAYING", seconds=120)
    before = eventually(lambda: is_rated(finished.host) and boards(finished.host))
    assert old.stop() == 0

    server = cluster.serve()
    for table in (finished, running, deserted):
        table.move_to(server)
        assert verified(record(table.host, table.id)).ok
    require_same_points(server, before)
    migrated = boards(finished.host)
    listed = [row["player"]["id"] for board in migrated for row in board["leaderboard"]["nodes"]]
    assert sorted(listed) == sorted(player.id for player in finished.winners)
    server.call(server.app[Indexer].start_afresh())
    server.call(server.app[Indexer].catch_up())
    require_same_points(server, before)
    assert boards(finished.host) == migrated
    assert running.play(4).audit()["ok"]

    # By the current rules, resigning ends it at once, and only the one who quit early is rated.
    new = Party(server, visibility="PUBLIC")
    assert new.players[1].command("resign", matchId=new.id)["match"]["status"] == "FINISHED"

    def rating_of(player):
        return player.ask(RATING, id=player.id, game=GAMES[0])["player"]["rating"]

    eventually(lambda: rating_of(new.players[1]))
    assert rating_of(new.host) is None
    assert not any(map(is_rated, new.players))
