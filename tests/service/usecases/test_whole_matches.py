import pytest

from tests.harness import Party


@pytest.mark.parametrize(
    ("game", "seats"),
    [
        ("friends-forever", 2),
        ("friends-forever", 3),
        ("friends-forever", 4),
        ("glamour", 3),
        ("wishes", 3),
        ("wishes", 4),
    ],
)
def test_clients_finish_a_match_and_its_audit_is_clean(server, game, seats):
    table = Party(server, game, seats).finish()
    assert table.latest["status"] == "FINISHED"
    assert sorted(standing["seat"] for standing in table.latest["standings"]) == [*range(seats)]
    assert table.audit() == {"ok": True, "entriesChecked": len(table.updates), "findings": []}


def test_a_subscriber_gets_every_entry_once_and_the_stream_ends_with_the_match(server):
    table = Party(server).play(3)
    with table.host.follow(table.id, afterVersion=0) as updates:
        table.finish()
        hashes = [update["entry"]["hash"] for update in updates]
    assert hashes == [update["entry"]["hash"] for update in table.updates]


def test_my_matches_shows_a_match_as_soon_as_it_is_created(server):
    player = server.guest()
    created = [player.command("createMatch", game="glamour", seats=2) for _ in range(3)]
    query = """query($after: String) { myMatches(first: 2, after: $after) {
        nodes { matchId } pageInfo { hasNextPage endCursor } } }"""
    first = player.ask(query)["myMatches"]
    second = player.ask(query, after=first["pageInfo"]["endCursor"])["myMatches"]
    listed = [node["matchId"] for node in first["nodes"] + second["nodes"]]
    assert listed == [update["match"]["matchId"] for update in reversed(created)]
    assert [page["pageInfo"]["hasNextPage"] for page in (first, second)] == [True, False]
