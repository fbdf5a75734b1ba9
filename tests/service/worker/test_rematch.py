import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fairtable_proofs.values import canonical_json

from domain.editions.content import standard_edition
from service.usecases.seating.rematching import MOST_TRIES
from tests.domain.match.bids import BIDS
from tests.harness import Party, refused
from tests.harness.desk import delete_me
from tests.harness.sittings import bid, play_among_bots, serve, with_bots
from tests.service.worker.test_lobby import awaiting

SAME = """game { id } editionHash visibility clockSeconds awaitEntropy firstSeat rated
    seats { player { id } character { key } }"""
CASUAL = {"clockSeconds": 600, "rated": False}


def finished(server, seats=2, **options):
    return bid(Party(server, "bids", seats, **options), *[1] * seats)


def ask(player, table, **more):
    return player.command("rematch", matchId=table.id, **more)


def test_a_rematch_has_the_same_options_and_company_and_a_fresh_seed(server):
    table = finished(server, visibility="PUBLIC", firstSeat=1, character="dog", **CASUAL)
    host, rival = table.players
    new_id = ask(rival, table)["match"]["matchId"]
    assert ask(host, table)["match"]["status"] == "PLAYING"
    assert host.match(new_id, SAME) == host.match(table.id, SAME)
    assert host.match(new_id, "seedCommitment") != host.match(table.id, "seedCommitment")
    assert host.match(new_id, "rematchOf audit { ok }") == {
        "rematchOf": table.id,
        "audit": {"ok": True},
    }


def test_the_others_see_that_a_rematch_is_waiting(server):
    table = finished(server)
    host, rival = table.players
    selection = "rematch { matchId inviteCode seats { reserved } }"
    assert rival.match(table.id, selection) == {"rematch": None}
    new_id = ask(host, table)["match"]["matchId"]
    assert rival.match(table.id, selection)["rematch"] == {
        "matchId": new_id,
        "inviteCode": None,
        "seats": [{"reserved": False}, {"reserved": True}],
    }
    assert (awaiting(host), awaiting(rival)) == ([], [new_id])


def test_asking_again_changes_nothing(server):
    table = finished(server, 3)
    firsts = [ask(player, table, commandId="once") for player in table.players]
    assert [ask(player, table, commandId="once") for player in table.players] == firsts
    for player in table.players:
        again = ask(player, table)["match"]
        assert (again["matchId"], again["version"]) == (firsts[0]["match"]["matchId"], 3)


def test_everyone_who_asks_at_once_on_two_replicas_lands_in_one_match(cluster):
    replicas = [serve(cluster, worker=False) for _ in range(2)]
    for _ in range(3):
        table = finished(replicas[0], 3)
        askers = [player.on(replica) for player in table.players for replica in replicas]
        with ThreadPoolExecutor(len(askers)) as pool:
            replies = list(pool.map(ask, askers, [table] * len(askers)))
        (new_id,) = {reply["match"]["matchId"] for reply in replies}
        assert [reply["match"]["mySeat"] for reply in replies] == [0, 0, 1, 1, 2, 2]
        assert table.host.match(new_id, "status version") == {"status": "PLAYING", "version": 3}


def test_a_rematch_against_bots_starts_at_once(server):
    table = with_bots(server, "bids", 3)
    play_among_bots(table)
    table.id = ask(table.host, table)["match"]["matchId"]
    assert play_among_bots(table) == "FINISHED"


def test_a_rematch_keeps_an_edition_whose_file_is_gone(embedded, tmp_path):
    folder = tmp_path / "editions"
    folder.mkdir()
    edition = json.loads(canonical_json(standard_edition(BIDS))) | {"name": "Ours"}
    (folder / "ours.json").write_text(json.dumps(edition))
    first = serve(embedded, editions_dir=folder)
    table = finished(first, edition="ours")
    first.stop()
    table.move_to(serve(embedded))
    new_id = ask(table.host, table)["match"]["matchId"]
    assert table.host.match(new_id, "edition { name }") == {"edition": {"name": "Ours"}}


def test_a_rematch_is_only_for_the_players_of_a_match_that_was_played(server):
    with refused("FORBIDDEN"):
        ask(server.guest(), finished(server, visibility="PUBLIC"))
    running, cancelled = Party(server), Party(server, present=1)
    cancelled.host.command("cancelMatch", matchId=cancelled.id)
    for table in (running, cancelled):
        with refused("WRONG_STATUS"):
            ask(table.host, table)


@pytest.mark.parametrize("ending", ["leaveMatch", "cancelMatch"])
def test_a_rematch_that_fell_through_can_be_asked_for_again(server, ending):
    table = finished(server)
    host, rival = table.players
    first = ask(host, table, commandId="first")
    host.command(ending, matchId=first["match"]["matchId"])
    assert ask(host, table, commandId="first") == first
    second_id = ask(rival, table)["match"]["matchId"]
    assert second_id != first["match"]["matchId"]
    assert host.match(table.id, "rematch { matchId }") == {"rematch": {"matchId": second_id}}
    joined = ask(host, table)["match"]
    assert (joined["matchId"], joined["status"]) == (second_id, "PLAYING")


def test_nobody_can_be_pestered_with_rematches_for_ever(server):
    table = finished(server)
    for _ in range(MOST_TRIES):
        table.host.command("leaveMatch", matchId=ask(table.host, table)["match"]["matchId"])
    with refused("WRONG_STATUS"):
        ask(table.host, table)


def test_a_declined_rematch_stops_awaiting_her_and_frees_her_seat(server):
    table = finished(server)
    host, rival = table.players
    new_id = ask(host, table)["match"]["matchId"]
    rival.command("declineSeat", matchId=new_id)
    assert awaiting(rival) == []
    with refused("FORBIDDEN"):
        rival.command("declineSeat", matchId=new_id)
    assert host.command("addBot", matchId=new_id)["match"]["status"] == "PLAYING"
    assert host.match(new_id, "audit { ok }") == {"audit": {"ok": True}}


def test_in_rated_rematches_a_named_first_seat_goes_round(server):
    table, first_seats = finished(server, 3, firstSeat=1, rated=True), []
    for _ in range(3):
        (table.id,) = {ask(player, table)["match"]["matchId"] for player in table.players}
        first_seats.append(table.host.match(bid(table, 1, 1, 1).id, "firstSeat")["firstSeat"])
    assert first_seats == [2, 0, 1]


def test_no_rematch_keeps_a_seat_or_the_first_move_for_an_erased_player(server):
    table = finished(server, 3, firstSeat=1, rated=True)
    delete_me(table.players[2])
    new_id = ask(table.host, table)["match"]["matchId"]
    assert table.host.match(new_id, "firstSeat seats { reserved } audit { ok }") == {
        "firstSeat": None,
        "seats": [{"reserved": False}, {"reserved": True}, {"reserved": False}],
        "audit": {"ok": True},
    }
