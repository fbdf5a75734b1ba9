import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from uuid import uuid4

import pytest

from service.players.blocks import Blocks
from tests.harness import Party, eventually, refused
from tests.harness.company import (
    ARRANGED,
    arrange,
    ban,
    block,
    match_found_by,
    own_terms,
    seated_in,
    seek,
    two_replicas,
)
from tests.harness.desk import delete_me, record, verified


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    with two_replicas(request, tmp_path_factory.mktemp("arranging")) as replicas:
        yield replicas


@pytest.fixture
def studio(replicas):
    return replicas.one.with_role("service")


def test_one_call_seats_players_and_bots_and_starts_the_match(studio, ada, bea):
    terms = {"group": "club", "reference": "round-1", "clockSeconds": 600}
    match = arrange(studio, ada, None, bea, firstSeat=2, **terms)
    assert seated_in(match) == [ada.id, None, bea.id]
    assert (match["status"], match["waitingFor"], match["mySeat"]) == ("PLAYING", [2], None)
    assert match["arranged"] and match.items() >= terms.items()
    hers = bea.match(match["matchId"])
    assert hers["mySeat"] == 2 and hers["legalMoves"]
    turns = bea.ask("{ myMatches(awaitingMe: true) { nodes { matchId } } }")["myMatches"]
    assert turns["nodes"] == [{"matchId": match["matchId"]}]


def test_retries_on_both_replicas_make_one_match(replicas, studio, ada, bea):
    def attempt(server):
        return arrange(studio.on(server), ada, bea, commandId="round-1")

    with ThreadPoolExecutor(6) as pool:
        first, *others = pool.map(attempt, replicas[:2] * 3)
    assert others == [first] * 5
    delete_me(bea)
    assert attempt(replicas.two) == first
    with refused("COMMAND_ID_REUSED"):
        arrange(studio, ada, None, commandId="round-1")


@pytest.mark.parametrize("command", ["addBot", "cancelMatch", "removePlayer", "nameFirstSeat"])
def test_it_refuses_the_hosts_commands(studio, ada, bea, command):
    seat = {"seat": 1} if command in ("removePlayer", "nameFirstSeat") else {}
    match_id = arrange(studio, ada, bea)["matchId"]
    for caller in (ada, studio):
        with refused("FORBIDDEN") as caught:
            caller.command(command, matchId=match_id, **seat)
        assert "no host" in caught.value.message


def test_its_record_verifies_and_its_rematch_is_ordinary(studio, ada, bea):
    options = {"pointsToWin": 3}
    match_id = arrange(studio, ada, bea, group="club", reference="r", options=options)["matchId"]
    ada.command("resign", matchId=match_id)
    assert verified(record(studio, match_id)).ok
    again = bea.command("rematch", f"match {{ {ARRANGED} hostSeat }}", matchId=match_id)["match"]
    assert (again["arranged"], again["group"], again["reference"]) == (False, None, None)
    assert (again["status"], again["hostSeat"]) == ("WAITING", 1)
    assert again["options"].items() >= options.items()
    assert ada.command("rematch", matchId=match_id)["match"]["status"] == "PLAYING"


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({"group": ""}, "BAD_INPUT"),
        ({"reference": "a\nb"}, "BAD_INPUT"),
        ({"group": "g" * 257}, "TOO_LARGE"),
        ({"firstSeat": 2}, "BAD_INPUT"),
        ({"options": {"colour": "red"}}, "BAD_INPUT"),
    ],
)
def test_bad_terms_are_refused(studio, ada, bea, terms, code):
    with refused(code):
        arrange(studio, ada, bea, **terms)


def test_only_players_who_may_play_are_seated(replicas, studio, ada):
    erased, banned, pest = map(replicas.two.guest, "EBP")
    delete_me(erased)
    ban(replicas.two, banned)
    block(ada, pest)
    cases = [
        (SimpleNamespace(id=str(uuid4())), "NOT_FOUND", "seat 1"),
        (SimpleNamespace(id="bot-1"), "NOT_FOUND", "no player"),
        (SimpleNamespace(id="\0"), "BAD_INPUT", "id holds"),
        (studio, "BAD_INPUT", "takes no seat"),
        (ada, "BAD_INPUT", "twice"),
        (erased, "FORBIDDEN", "erased"),
        (banned, "FORBIDDEN", "banned"),
        (pest, "FORBIDDEN", "seats 0 and 1"),
    ]
    for rival, code, cause in cases:
        with refused(code) as caught:
            arrange(studio, ada, rival)
        assert cause in caught.value.message
    assert ada.ask("{ myMatches { nodes { matchId } } }")["myMatches"]["nodes"] == []


def test_a_ban_between_the_check_and_the_commit_still_takes_her_seat(embedded, monkeypatch):
    server = embedded.serve()
    studio, ada, pest = server.with_role("service"), server.guest(), server.guest()
    earlier = arrange(studio, ada, pest)["matchId"]
    among = Blocks.among

    def ban_and_see_it_done():
        ban(server, pest)
        eventually(lambda: ada.match(earlier)["status"] == "FINISHED")

    async def after_a_ban(blocks, players):
        monkeypatch.setattr(Blocks, "among", among)
        await asyncio.to_thread(ban_and_see_it_done)
        return await among(blocks, players)

    # Blocks are the last thing that is checked. A slow machine must not make the request give up.
    monkeypatch.setattr(Blocks, "among", after_a_ban)
    monkeypatch.setattr("service.matches.writer.PATIENCE_SECONDS", 30)
    match = ada.match(arrange(studio, ada, pest)["matchId"])
    assert (match["status"], match["standings"]) == ("FINISHED", ada.match(earlier)["standings"])


@pytest.mark.parametrize("policy", ["quick", "none"])
def test_an_operator_can_keep_players_from_creating_matches(embedded, policy):
    server = embedded.serve(player_matches=policy)
    ada, bea = server.guest(), server.guest()
    match_id = arrange(server.with_role("service"), ada, bea)["matchId"]
    ada.command("resign", matchId=match_id)
    with refused("FORBIDDEN"):
        ada.command("createMatch", game="glamour", seats=2)
    with refused("FORBIDDEN"):
        ada.command("rematch", matchId=match_id)
    if policy == "quick":
        assert seek(ada, own_terms())["status"] == "OPEN"
    else:
        with refused("FORBIDDEN"):
            seek(ada, own_terms())


def test_an_operator_can_rate_only_arranged_matches(embedded):
    server = embedded.serve(rated_matches="arranged")
    studio, ada, bea, terms = (
        server.with_role("service"),
        server.guest(),
        server.guest(),
        own_terms(),
    )
    arranged = arrange(studio, ada, bea)
    assert arranged["rated"] and not arrange(studio, ada, bea, rated=False)["rated"]
    ada.command("resign", matchId=arranged["matchId"])
    again = ada.command("rematch", "match { rated }", matchId=arranged["matchId"])
    assert not again["match"]["rated"]
    seek(ada, terms), seek(bea, terms)
    assert match_found_by(ada)["rated"]
    table = Party(server, visibility="PUBLIC")
    assert not table.host.match(table.id, "rated")["rated"]
    with refused("FORBIDDEN"):
        Party(server, visibility="PUBLIC", rated=True)
