"""Release 1.0's lists answer until the upgrade is finished, and then the index says the same."""

from projections.redis.keyspace import Keyspace
from tests.harness import eventually
from tests.harness.sittings import bid, serve
from tests.service.worker.test_ratings import rule, seated
from tests.upgrade.unfinished import finish, unfinished

PAGES = """query($matches: String, $results: String, $leaders: String) {
    matches: myMatches(first: 2, after: $matches) {
        nodes { matchId status } pageInfo { endCursor } }
    results: myResults(first: 1, after: $results) { nodes { pointsAfter } pageInfo { endCursor } }
    leaders: leaderboard(game: "bids", first: 2, after: $leaders) {
        nodes { rank points player { id } } pageInfo { endCursor } } }"""


def test_pages_and_cursors_stay_the_same_and_history_leaves_redis(cluster):
    server = serve(unfinished(cluster))
    her, *rivals = (server.guest() for _ in range(4))
    tables = [bid(seated(server, [her, rival]), 2, 1) for rival in (*rivals, rivals[0])]
    rule(server, tables[1])
    keyspace = server.app[Keyspace]

    def names_in_redis():
        keys = server.call(keyspace.redis.keys(f"{keyspace.root}{keyspace.generation}:*"))
        return {key.decode().split(":")[4] for key in keys}

    def two_pages():
        first = her.ask(PAGES)
        cursors = {name: page["pageInfo"]["endCursor"] for name, page in first.items()}
        return first, her.ask(PAGES, **cursors)

    before, for_ever = two_pages(), {"matches-of", "results", "results-of", "ratings", "voided"}
    assert all(page["nodes"] for page in before[1].values())
    assert for_ever < names_in_redis()
    assert names_in_redis().isdisjoint({"summaries", "first-page"})
    finish(cluster)
    eventually(lambda: keyspace.format == 2 and "errors" not in her.post(PAGES).json())
    assert two_pages() == before
    assert names_in_redis().isdisjoint(for_ever)
