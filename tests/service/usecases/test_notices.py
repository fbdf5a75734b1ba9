from itertools import islice

import pytest

from service.matches.notices import reader, turns
from service.worker.indexer import Indexer
from tests.harness import ApiError, Party, eventually, refused
from tests.harness.desk import delete_me, open_dispute, resolve
from tests.harness.notices import (
    MY_NOTICES,
    MY_UPDATES,
    NOTICES,
    UPDATES,
    kinds_of,
    own_notices,
    read_notices,
)


class Studio:
    """A service that reads what has happened since it last looked."""

    def __init__(self, server):
        self.client = server.with_role("service")
        _, self.start = read_notices(self.client)
        self.cursor = self.start

    def news(self, **variables):
        found, self.cursor = read_notices(self.client, after=self.cursor, **variables)
        return found


@pytest.fixture
def studio(server):
    return Studio(server)


def told(notices):
    return [(notice["kind"], notice["playerIds"]) for notice in notices]


def ids(party):
    return [player.id for player in party.players]


def test_a_match_gives_its_start_each_turn_and_its_result_under_the_studios_reference(
    server, studio
):
    players = [server.guest() for _ in range(2)]
    ada, bea = (player.id for player in players)
    terms = {"game": "glamour", "players": [ada, bea], "group": "club", "reference": "round-1"}
    match = studio.client.command(
        "arrangeMatch", input_type="ArrangeMatchInput", firstSeat=1, **terms
    )
    match_id = match["match"]["matchId"]
    end = players[0].command("resign", matchId=match_id)["match"]
    found = studio.news()
    assert told(found) == [
        ("MATCH_STARTED", [ada, bea]),
        ("TURN_BEGAN", [bea]),
        ("MATCH_FINISHED", [ada, bea]),
    ]
    assert {(n["matchId"], n["group"], n["reference"]) for n in found} == {
        (match_id, "club", "round-1")
    }
    assert (found[-1]["standings"], found[-1]["version"]) == (end["standings"], end["version"])
    assert studio.news() == []


def test_a_turn_begins_only_for_a_person_who_faces_a_new_decision(server, studio):
    party = Party(server, "wishes", 3)
    assert told(studio.news(kinds=["TURN_BEGAN"])) == [("TURN_BEGAN", ids(party))]
    party.host.command("play", matchId=party.id, move="ready")
    assert studio.news() == []
    party.players[1].command("resign", matchId=party.id)
    party.players[2].command("play", matchId=party.id, move="ready")
    (turn,) = eventually(studio.news)
    assert told([turn]) == [("TURN_BEGAN", ids(party)[::2])]
    earlier, _ = read_notices(studio.client, after=studio.start, kinds=["TURN_BEGAN"])
    assert earlier[0]["playerIds"] == ids(party), "An old turn must read as it did at the time."


def test_a_player_learns_that_she_was_removed_looked_at_disputed_and_ruled_on(server):
    referee, waiting = server.with_role("referee"), Party(server, seats=3, present=2)
    waiting.host.command("removePlayer", matchId=waiting.id, seat=1)
    assert told(own_notices(waiting.players[1])) == [("SEAT_LOST", [waiting.players[1].id])]
    assert own_notices(waiting.host) == []

    party = Party(server)
    referee.match(party.id, wholeTruth=True)
    dispute = open_dispute(party.host, party.id, reason="Quince cheated")
    resolve(referee, dispute, "VOIDED", "Quince did")
    found = own_notices(party.players[1])
    assert kinds_of(found) == [
        "MATCH_STARTED",
        "REFEREE_LOOKED",
        "DISPUTE_OPENED",
        "DISPUTE_RULED",
        "RESULT_VOIDED",
    ]
    assert [notice["disputeId"] for notice in found[2:]] == [dispute["id"]] * 3
    assert "Quince" not in str(found)


def test_offers_declines_forfeits_and_abandonments_reach_those_they_concern(server, studio):
    referee, party = server.with_role("referee"), Party(server)
    host, guest = ids(party)
    ruling = {"matchId": party.id, "reason": "A no-show"}
    referee.command("forfeitSeat", input_type="ForfeitSeatInput", seat=1, **ruling)
    referee.command("voidResult", "voided", "RefereeInput", **ruling)
    again = party.host.command("rematch", matchId=party.id)["match"]["matchId"]
    party.players[1].command("declineSeat", matchId=again)
    expected = [
        ("SEAT_LOST", [guest]),
        ("MATCH_FINISHED", [host, guest]),
        ("RESULT_VOIDED", [host, guest]),
        ("SEAT_OFFERED", [guest]),
        ("SEAT_DECLINED", [host]),
    ]
    assert told(studio.news())[2:7] == expected
    cancelled = Party(server, seats=3, present=2)
    cancelled.host.command("cancelMatch", matchId=cancelled.id)
    assert told(studio.news()) == [("MATCH_ABANDONED", ids(cancelled))]


def test_what_officials_do_to_a_player_leaves_a_notice(server, studio):
    her = server.guest()
    assert server.deployment.run("token", "--role", "referee", "--player", her.id).returncode == 0
    ban = """mutation($id: ID!) {
        banPlayer(id: $id, reason: "Rude") { id } unbanPlayer(id: $id) { id } }"""
    studio.client.ask(ban, id=her.id)
    leaver = server.guest()
    delete_me(leaver)
    kinds = ["TOKEN_ISSUED", "PLAYER_BANNED", "PLAYER_UNBANNED", "PLAYER_ERASED"]
    expected = list(zip(kinds, [[her.id]] * 3 + [[leaver.id]], strict=True))
    assert (
        told(eventually(lambda: read_notices(studio.client, after=studio.start, kinds=kinds)[0]))
        == expected
    )


def test_pages_of_any_size_and_a_rebuilt_index_give_the_same_notices(server, studio, monkeypatch):
    party = Party(server).play(6)
    party.host.command("resign", matchId=party.id)

    def read(**variables):
        try:
            found, _ = read_notices(studio.client, after=studio.start, **variables)
        except ApiError as error:
            assert error.code == "UNAVAILABLE"
            return None
        return [notice for notice in found if notice["matchId"] == party.id]

    whole = read()
    assert len({notice["id"] for notice in whole}) == len(whole) == 9
    monkeypatch.setattr(reader, "_EVENTS_PER_READ", 2)
    monkeypatch.setattr(reader, "_READS_PER_PAGE", 1)
    assert read(first=1) == read(first=3) == read() == whole
    server.call(server.app[Indexer].start_afresh())
    server.app[turns.Turns]._shared.clear()
    assert eventually(read) == whole


def test_readers_share_the_work_of_deriving_a_turn(embedded, monkeypatch):
    derived, turn_notice = [], turns.turn_notice

    def counting(position, *others):
        derived.append(position)
        return turn_notice(position, *others)

    monkeypatch.setattr(turns, "turn_notice", counting)
    monkeypatch.setattr(turns, "_SHARED_SECONDS", 3600)
    server = embedded.serve()
    one, other = Studio(server), Studio(server)
    Party(server).play(3)
    found = one.news(kinds=["TURN_BEGAN"])
    assert len(found) == 4
    assert other.news(kinds=["TURN_BEGAN"]) == found
    assert len(derived) == len(set(derived))


def test_a_subscriber_resumes_on_another_replica_and_gets_each_notice_once(cluster):
    one, other = cluster.serve(), cluster.serve(worker=False)
    studio = Studio(one)
    with studio.client.subscribe(UPDATES, after=studio.start) as results:
        party = Party(one).play(2)
        got = [result["notice"] for result in islice(results, 3)]
    party.play(2)
    with (
        studio.client.on(other).subscribe(UPDATES, after=got[-1]["cursor"]) as results,
        party.host.on(other).subscribe(MY_UPDATES, after=got[0]["cursor"]) as her_results,
    ):
        got += [result["notice"] for result in islice(results, 3)]
        party.host.command("resign", matchId=party.id)
        got.append(next(results)["notice"])
        assert next(her_results)["notice"] == got[-1]
    assert got == studio.news()
    assert kinds_of(got) == ["MATCH_STARTED", *["TURN_BEGAN"] * 5, "MATCH_FINISHED"]


def test_a_cursor_that_a_restore_lost_gets_history_changed(cluster):
    server = cluster.serve()
    studio, party = Studio(server), Party(server)
    (_, kept) = studio.news()
    backup = cluster.postgres.dump(cluster.database_url)
    party.host.command("resign", matchId=party.id)
    with studio.client.subscribe(UPDATES, after=kept["cursor"]) as results:
        lost = next(results)["notice"]
        cluster.postgres.restore(cluster.database_url, backup)
        with refused("HISTORY_CHANGED"):
            next(results)
    eventually(lambda: party.host.match(party.id)["status"] == "PLAYING")
    party.players[1].command("resign", matchId=party.id)
    for client, query in ((studio.client, NOTICES), (party.host, MY_NOTICES)):
        with refused("HISTORY_CHANGED"):
            client.ask(query, after=lost["cursor"])
    (other_end,), _ = read_notices(studio.client, after=kept["cursor"])
    assert other_end["id"] != lost["id"]


@pytest.mark.parametrize(("field", "value"), [("after", "12"), ("after", ""), ("kinds", [])])
def test_bad_input_is_named(api, field, value):
    with refused("BAD_INPUT") as caught:
        api.with_role("service").ask(NOTICES, **{field: value})
    assert caught.value.field == field


def test_rest_takes_several_kinds(api):
    studio, party = Studio(api), Party(api)
    party.host.command("resign", matchId=party.id)
    query = {"kinds": ["MATCH_FINISHED", "MATCH_STARTED"], "after": studio.start}
    page = api.http.get("/v1/notices", params=query, headers=studio.client.headers).json()
    assert kinds_of(page["nodes"]) == ["MATCH_STARTED", "MATCH_FINISHED"]
