"""What a support desk can find, and what the leaderboards show."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from tests.conftest import BACK_ENDS
from tests.harness import Deployment, refused
from tests.harness.company import arrange
from tests.harness.sittings import NO_OUTAGES, Time, bid, flush, serve
from tests.service.worker.test_ratings import rule, seated

MATCHES = """query($filter: MatchFilter, $after: String, $first: Int! = 100) {
    matches(filter: $filter, after: $after, first: $first) {
        nodes { matchId } pageInfo { hasNextPage endCursor } } }"""
PLAYERS = """query($name: String!, $after: String, $first: Int! = 100) {
    players(name: $name, after: $after, first: $first) { nodes { id } pageInfo { endCursor } } }"""
BOARD = """query($group: String) {
    leaderboard(game: "bids", group: $group) { nodes { rank matchCount player { id } } } }"""
RATING = """query($id: ID, $group: String) {
    player(id: $id) { rating(game: "bids", group: $group) { rank matchCount player { id } } } }"""
BAN = """mutation($id: ID!, $until: DateTime) {
    banPlayer(id: $id, reason: "No", until: $until) { id } }"""


@pytest.fixture(scope="module", params=BACK_ENDS)
def desk(request, tmp_path_factory):
    """Four matches, a minute apart: in a club, voided, running in a school, and waiting."""
    stores = map(request.getfixturevalue, ("postgres", "redis") * (request.param == "postgres"))
    with Deployment(tmp_path_factory.mktemp("desk"), *stores) as deployment:
        time = Time()
        patient = {"idle_seconds": 10**7, "unfilled_seconds": 10**7, **NO_OUTAGES}
        server = serve(deployment, time, **patient)
        desk = SimpleNamespace(server=server, deployment=deployment, time=time, times=[])
        desk.service = server.with_role("service")
        desk.ada, desk.zoe, desk.bea = map(server.guest, ("Ada Lovelace", "Zoë Straße", "Ada"))

        def later():
            time.jump(60)
            desk.times.append(time().isoformat())

        desk.club = played(desk, [desk.ada, desk.zoe], group="club", reference="r-1").id
        later()
        voided = bid(seated(server, [desk.ada, desk.bea]), 2, 0)
        rule(server, voided)
        desk.voided = voided.id
        later()
        desk.running = arrange(desk.service, desk.ada, desk.bea, group="school")["matchId"]
        later()
        desk.waiting = desk.zoe.command("createMatch", game="wishes", seats=3)["match"]["matchId"]
        yield desk


def played(desk, players, **terms):
    """The first wins."""
    match_id = arrange(desk.service, *players, game="bids", **terms)["matchId"]
    return bid(SimpleNamespace(id=match_id, players=players), 2, 0)


def found(official, **wanted):
    """One at a time, so that every cursor is used."""
    match_ids, info = [], {"hasNextPage": True, "endCursor": None}
    while info["hasNextPage"]:
        page = official.ask(MATCHES, filter=wanted, first=1, after=info["endCursor"])["matches"]
        match_ids, info = match_ids + [node["matchId"] for node in page["nodes"]], page["pageInfo"]
    return match_ids


def named(official, name):
    return [node["id"] for node in official.ask(PLAYERS, name=name)["players"]["nodes"]]


def board(reader, group=None):
    nodes = reader.ask(BOARD, group=group)["leaderboard"]["nodes"]
    for node in nodes:
        assert reader.ask(RATING, id=node["player"]["id"], group=group)["player"]["rating"] == node
    return {node["player"]["id"]: (node["rank"], node["matchCount"]) for node in nodes}


def test_matches_are_found_by_each_filter_the_newest_first(desk):
    club, voided, running, waiting = desk.club, desk.voided, desk.running, desk.waiting
    for wanted, match_ids in [
        ({}, [waiting, running, voided, club]),
        ({"playerId": desk.ada.id}, [running, voided, club]),
        ({"playerId": desk.zoe.id, "status": "FINISHED"}, [club]),
        ({"playerId": desk.ada.id, "group": "school", "game": "glamour"}, [running]),
        ({"game": "bids"}, [voided, club]),
        ({"game": "bids", "status": "PLAYING"}, []),
        ({"status": "WAITING"}, [waiting]),
        ({"group": "club"}, [club]),
        ({"reference": "r-1", "status": "FINISHED"}, [club]),
        ({"createdSince": desk.times[0], "createdBefore": desk.times[2]}, [running, voided]),
        ({"endedSince": "2020-01-01T00:00:00Z"}, [voided, club]),
        ({"endedBefore": "2020-01-01T00:00:00Z"}, []),
    ]:
        assert found(desk.service, **wanted) == match_ids, wanted
    with refused("BAD_INPUT"):
        found(desk.service, createdSince="2027-01-31T00:00:00")


def test_a_referee_of_some_groups_finds_only_their_matches_and_players(desk):
    teacher = desk.server.with_role("referee", groups=["school", "choir"])
    assert found(teacher) == found(teacher, playerId=desk.ada.id) == [desk.running]
    assert found(teacher, reference="r-1") == []
    with refused("FORBIDDEN"):
        found(teacher, group="club")
    assert (named(teacher, "Zoë"), named(teacher, "Lovelace")) == ([], [desk.ada.id])
    results = f'{{ results(playerId: "{desk.ada.id}") {{ nodes {{ matchId }} }} }}'
    coach = desk.server.with_role("referee", groups=["club"])
    assert teacher.ask(results)["results"]["nodes"] == []
    assert coach.ask(results)["results"]["nodes"] == [{"matchId": desk.club}]


def test_players_are_found_by_any_word_of_their_name_or_by_tag(desk):
    ada, zoe, bea = desk.ada.id, desk.zoe.id, desk.bea.id
    tag = desk.ada.ask("{ me { tag } }")["me"]["tag"]
    for typed, players in {
        "ada": [bea, ada],
        "  ADA   love": [ada],
        "zoe": [zoe],
        "STRASSE": [zoe],
        "velace": [],
        "%": [],
        tag.lower(): [ada],
        f"#{tag}": [ada],
        f"Ada #{tag}": [ada],
        f"Zoë#{tag}": [],
    }.items():
        assert named(desk.service, typed) == players, typed
    cursor = desk.service.ask(PLAYERS, name="ada", first=1)["players"]["pageInfo"]["endCursor"]
    assert desk.service.ask(PLAYERS, name="ada", after=cursor)["players"]["nodes"] == [{"id": ada}]
    with refused("BAD_INPUT"):
        named(desk.service, " ")


def test_an_old_or_erased_name_finds_nobody_and_is_not_kept(desk):
    her = desk.server.guest("Quintilla")
    her.ask('mutation { renameMe(name: "Xanthippe") { id } }')
    assert (named(desk.service, "Quin"), named(desk.service, "Xan")) == ([], [her.id])
    her.ask("mutation { deleteMe { __typename } }")
    assert desk.deployment.sql("SELECT * FROM index_names WHERE player = ?", her.id) == []
    assert named(desk.service, "Xan") == []


def test_a_player_is_found_by_exactly_one_id(desk):
    signed_in = desk.service.ask('mutation { signInPlayer(externalId: "u1") { player { id } } }')
    assert desk.service.ask('{ player(externalId: "u1") { id } }') == signed_in["signInPlayer"]
    assert desk.ada.ask(f'{{ player(id: "{desk.club}") {{ id }} }}') == {"player": None}
    assert (
        desk.server.http.get(
            f"/v1/players/{desk.club}/rating?game=bids", headers=desk.ada.headers
        ).status_code
        == 404
    )
    for arguments in ("", '(id: "a", externalId: "u1")'):
        with refused("BAD_INPUT"):
            desk.service.ask(f"{{ player{arguments} {{ id }} }}")


def test_a_groups_match_counts_on_its_own_board_and_on_the_games(desk):
    winner, loser = desk.server.guest(), desk.server.guest()
    played(desk, [winner, loser], group="league")
    played(desk, [loser, winner], visibility="PUBLIC")
    cup = played(desk, [winner, loser], group="cup")
    assert board(winner, "league") == board(winner, "cup") == {winner.id: (1, 1)}
    assert winner.ask(RATING, id=loser.id, group="cup")["player"]["rating"]["rank"] == 2
    assert board(winner)[winner.id][1] == 3
    cup.host = winner
    rule(desk.server, cup)
    assert (board(winner, "cup"), board(winner)[winner.id][1]) == ({}, 2)


def test_a_banned_player_is_off_the_boards_until_the_ban_ends(desk):
    cheat, honest = desk.server.guest(), desk.server.guest()
    for players in ([honest, cheat], [cheat, honest], [cheat, honest]):
        played(desk, players, group="open")
    both, alone = {cheat.id: (1, 3), honest.id: (2, 3)}, {honest.id: (1, 3)}
    assert board(honest, "open") == both
    desk.service.ask(BAN, id=cheat.id, until=(desk.time() + timedelta(minutes=2)).isoformat())
    assert board(honest, "open") == alone
    assert honest.ask(RATING, id=cheat.id)["player"]["rating"] is None
    desk.time.jump(121)
    assert board(honest, "open") == both
    desk.service.ask(BAN, id=cheat.id)
    flush(desk.server)
    assert board(honest, "open") == alone
    desk.service.ask(f'mutation {{ unbanPlayer(id: "{cheat.id}") {{ id }} }}')
    assert board(honest, "open") == both
