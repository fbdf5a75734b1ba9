from contextlib import ExitStack

import pytest

from projections.redis.signals import Signals
from service.usecases.lists import listing, live_lists
from service.usecases.lists.match_pages import MatchPages
from tests.harness import Party, refused
from tests.harness.company import block
from tests.harness.sittings import flush, serve

PAGE = "nodes { matchId version inviteCode } pageInfo { hasNextPage endCursor }"
LOBBY = f"""query($game: ID, $after: String, $first: Int! = 100) {{
    lobby(game: $game, after: $after, first: $first) {{ {PAGE} }} }}"""
LOBBY_UPDATES = f"subscription($game: ID) {{ lobbyUpdates(game: $game) {{ {PAGE} }} }}"
MY_TURNS = f"subscription {{ myTurns {{ {PAGE} }} }}"


def ids(page):
    return [node["matchId"] for node in page["nodes"]]


def lobby(player, **arguments):
    return player.ask(LOBBY, **arguments)["lobby"]


def awaiting(player):
    return ids(player.ask(f"{{ myMatches(awaitingMe: true) {{ {PAGE} }} }}")["myMatches"])


def public(server, game="friends-forever", seats=3, present=1, **options):
    return Party(server, game, seats, present=present, visibility="PUBLIC", **options)


def test_the_lobby_pages_through_one_games_open_public_matches(server):
    opened = [public(server, "glamour") for _ in range(3)]
    other = public(server, "wishes")
    Party(server, "glamour", present=1)
    public(server, "glamour", present=3)
    public(server, "glamour", present=3, awaitEntropy=True)
    visitor = server.guest()
    first = lobby(visitor, game="glamour", first=2)
    second = lobby(visitor, game="glamour", after=first["pageInfo"]["endCursor"])
    assert ids(first) + ids(second) == [table.id for table in reversed(opened)]
    assert [page["pageInfo"]["hasNextPage"] for page in (first, second)] == [True, False]
    assert {node["inviteCode"] for node in first["nodes"]} == {None}
    assert ids(lobby(visitor, first=2)) == [other.id, opened[-1].id]
    flush(server)
    assert ids(lobby(visitor, game="glamour")) == ids(first) + ids(second)


def test_the_lobby_needs_a_token_and_a_known_game(server):
    with refused("UNAUTHENTICATED"):
        lobby(server.anonymous())
    with refused("BAD_INPUT"):
        lobby(server.guest(), game="chess")
    with refused("BAD_INPUT"), server.guest().subscribe(LOBBY_UPDATES, game="chess") as updates:
        next(updates)


def test_lobby_updates_follow_a_match_from_its_opening_to_its_start(server):
    with server.guest().subscribe(LOBBY_UPDATES, game="bids") as updates:

        def versions():
            return [node["version"] for node in next(updates)["lobbyUpdates"]["nodes"]]

        assert versions() == []
        table = public(server, "bids")
        assert versions() == [1]
        server.guest().command("joinMatch", matchId=table.id)
        assert versions() == [2]
        server.guest().command("joinMatch", matchId=table.id)
        assert versions() == []


def test_the_next_person_hosts_when_the_host_leaves_and_the_last_one_ends_the_match(server):
    table = public(server, present=2)
    table.host.command("leaveMatch", matchId=table.id)
    assert table.host.match(table.id, "hostSeat mySeat") == {"hostSeat": 1, "mySeat": None}
    assert table.id in ids(lobby(table.host))
    left = table.players[1].command("leaveMatch", matchId=table.id)
    assert left["match"]["status"] == "ABANDONED"
    assert table.id not in ids(lobby(table.host))


def test_a_removed_player_cannot_come_back(server):
    table = public(server, present=2)
    table.host.command("removePlayer", matchId=table.id, seat=1)
    assert table.players[1].match(table.id)["mySeat"] is None
    with refused("FORBIDDEN"):
        table.players[1].command("joinMatch", matchId=table.id)


def test_the_host_names_the_first_seat(server):
    table = public(server, present=2)
    table.host.command("nameFirstSeat", matchId=table.id, seat=2)
    assert server.guest().command("joinMatch", matchId=table.id)["match"]["waitingFor"] == [2]


def test_a_cancelled_match_leaves_the_lobby(server):
    table = public(server)
    assert table.host.command("cancelMatch", matchId=table.id)["match"]["status"] == "ABANDONED"
    assert table.id not in ids(lobby(table.host))


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("cancelMatch", {}),
        ("addBot", {}),
        ("removePlayer", {"seat": 0}),
        ("nameFirstSeat", {"seat": 1}),
    ],
)
def test_only_the_host_runs_the_table(server, name, more):
    table = public(server, present=2)
    with refused("FORBIDDEN"):
        table.players[1].command(name, matchId=table.id, **more)


def test_my_turns_begins_with_the_present_and_follows_every_call(server):
    table = Party(server, "bids")
    her, rival = table.players
    with her.subscribe(MY_TURNS) as updates:
        assert ids(next(updates)["myTurns"]) == awaiting(her) == [table.id]
        her.command("play", matchId=table.id, move="bid 1")
        assert ids(next(updates)["myTurns"]) == awaiting(her) == []
        assert awaiting(rival) == [table.id]
        rival.command("play", matchId=table.id, move="bid 1")
        assert ids(next(updates)["myTurns"]) == [table.id]
        second = her.command("createMatch", game="bids", seats=2, awaitEntropy=True)["match"]
        assert ids(next(updates)["myTurns"]) == [second["matchId"], table.id]
        her.command("addEntropy", matchId=second["matchId"], entropy="dice")
        assert ids(next(updates)["myTurns"]) == [table.id]
        her.command("resign", matchId=table.id)
        assert ids(next(updates)["myTurns"]) == []


def test_the_lobby_is_read_once_for_all_who_follow_it_and_each_gets_her_own(embedded, monkeypatch):
    monkeypatch.setattr(listing, "_BLOCKS_SECONDS", 3600)
    monkeypatch.setattr(live_lists, "_LOOK_AGAIN_SECONDS", 3600)
    server = serve(embedded)
    host, blocked, *others = (server.guest() for _ in range(6))
    host.ask("mutation($id: ID!) { blockPlayer(id: $id) { __typename } }", id=blocked.id)
    with ExitStack() as held:
        viewers = (host, blocked, *others)
        streams = [held.enter_context(viewer.subscribe(LOBBY_UPDATES)) for viewer in viewers]
        assert all(ids(next(stream)["lobbyUpdates"]) == [] for stream in streams)
        reads, page = [], MatchPages.page
        monkeypatch.setattr(MatchPages, "page", lambda *a: reads.append(a) or page(*a))
        host.command("createMatch", game="bids", seats=2, visibility="PUBLIC")
        hers, *theirs = (next(one)["lobbyUpdates"]["nodes"] for one in (streams[0], *streams[2:]))
        assert len(reads) == 1
        assert hers[0]["inviteCode"]
        assert theirs == [[hers[0] | {"inviteCode": None}]] * 4
        second = others[0].command("createMatch", game="bids", seats=2, visibility="PUBLIC")
        assert ids(next(streams[1])["lobbyUpdates"]) == [second["match"]["matchId"]]


def test_a_live_list_is_sent_again_when_a_name_on_it_changes(embedded):
    server = serve(embedded)
    host = server.guest()
    host.command("createMatch", game="bids", seats=2, visibility="PUBLIC")
    query = "subscription { lobbyUpdates { nodes { seats { player { name } } } } }"
    with server.guest().subscribe(query) as updates:
        next(updates)
        host.ask('mutation { renameMe(name: "Mia") { id } }')
        (table,) = next(updates)["lobbyUpdates"]["nodes"]
    assert table["seats"][0]["player"] == {"name": "Mia"}


@pytest.mark.parametrize("game", [None, "glamour"])
def test_a_live_lobby_follows_a_block_and_its_end_by_their_signals(embedded, monkeypatch, game):
    monkeypatch.setattr(listing, "_BLOCKS_SECONDS", 3600)
    monkeypatch.setattr(live_lists, "_LOOK_AGAIN_SECONDS", 3600)
    server = serve(embedded)
    table, her = public(server, "glamour"), server.guest()
    with her.subscribe(LOBBY_UPDATES, game=game) as lobbies:
        assert ids(next(lobbies)["lobbyUpdates"]) == [table.id]
        block(table.host, her)
        assert ids(next(lobbies)["lobbyUpdates"]) == []
        table.host.ask("mutation($id: ID!) { unblockPlayer(id: $id) { id } }", id=her.id)
        assert ids(next(lobbies)["lobbyUpdates"]) == [table.id]


def test_live_lists_catch_up_when_every_signal_is_lost(deployment, monkeypatch):
    listening = Signals.listening
    monkeypatch.setattr(
        Signals, "listening", lambda self, channel, _: listening(self, channel, lambda _: None)
    )
    monkeypatch.setattr(live_lists, "_LOOK_AGAIN_SECONDS", 0.05)
    server = serve(deployment)
    her = server.guest()
    with her.subscribe(MY_TURNS) as turns, her.subscribe(LOBBY_UPDATES) as lobbies:
        assert ids(next(turns)["myTurns"]) == ids(next(lobbies)["lobbyUpdates"]) == []
        flush(server)
        options = {"visibility": "PUBLIC", "awaitEntropy": True}
        match_id = her.command("createMatch", game="bids", seats=2, **options)["match"]["matchId"]
        assert ids(next(turns)["myTurns"]) == ids(next(lobbies)["lobbyUpdates"]) == [match_id]
