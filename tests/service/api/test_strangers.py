"""Every operation, through both APIs, as an outsider who has learnt the ids of private players."""

import json
from secrets import token_urlsafe
from types import SimpleNamespace
from uuid import uuid4

import pytest

from service.players.registry import Players
from tests.harness import ApiError, Deployment
from tests.harness.company import arrange, block, invite
from tests.harness.desk import open_dispute, resolve
from tests.service.api.asking import over_graphql, over_rest
from tests.service.api.operations import OPERATIONS

MARK = "Quince"
"""Every private name and every written word holds it."""
GROUP = "class-4b"
ENDS_THE_SESSION = ("Mutation.signOut", "Mutation.deleteMe")


def play_out(players, match_id):
    """Each writes a wish, and gives a reason when she shares."""
    for player in players:
        player.command("play", matchId=match_id, move="write", text=f"{MARK} wishes")
    while waiting := players[0].match(match_id)["waitingFor"]:
        for player in (players[seat] for seat in waiting):
            move = player.match(match_id)["legalMoves"][0]
            text = None if move["textUse"] == "NONE" else f"{MARK} says why"
            player.command("play", matchId=match_id, move=move["notation"], text=text)
    dispute = open_dispute(players[0], match_id, reason=f"{MARK} complains")
    return {"matchId": match_id, "disputeId": dispute["id"], "playerId": players[0].id}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """A family and a class have played. The child blocked a pest who had got hold of her link."""
    with Deployment(tmp_path_factory.mktemp("town")) as deployment:
        server, terms = deployment.serve(), {"game": "wishes", "options": {"rounds": 1}}
        family, pupils = ([server.guest(f"{MARK} {n}") for n in range(3)] for _ in range(2))
        child, pest = family[0], server.guest("Pest")
        table = child.command("createMatch", seats=3, rated=True, **terms)["match"]
        pest.command("joinMatch", inviteCode=table["inviteCode"])
        block(child, pest)
        code = child.match(table["matchId"])["inviteCode"]
        for relative in family[1:]:
            relative.command("joinMatch", inviteCode=code)
        home = play_out(family, table["matchId"]) | {"code": table["inviteCode"]}
        child.command("rematch", matchId=table["matchId"])
        lesson = arrange(server.with_role("service"), *pupils, group=GROUP, **terms)
        school = play_out(pupils, lesson["matchId"]) | {"group": GROUP}
        resolve(server.with_role("referee"), {"id": school["disputeId"]}, reason=f"{MARK} is wrong")
        yield SimpleNamespace(
            server=server, child=child, pupils=pupils, pest=pest, home=home, school=school
        )


def crawl(client, targets, operations):
    """What the client is told by each operation, for each target. A refusal counts too."""
    server, told = client.server, {}
    server.call(server.app[Players].note_export(client.id))  # Her stream of notices needs one.
    usual = {"gameId": "wishes", "game": "wishes", "seats": 3, "code": "2222-2222-2222"}
    usual |= {"seekId": str(uuid4()), "secret": token_urlsafe(24), "externalId": MARK.upper()}
    for operation in operations:
        for target in targets:
            for ask in (over_graphql, over_rest):
                try:
                    answer = json.dumps(ask(client, operation, usual | operation.given | target))
                except ApiError as error:
                    answer = error.message
                told[operation.field] = told.get(operation.field, "") + answer
    return told


def readings_first(operation):
    return operation.field in ENDS_THE_SESSION, operation.field.startswith("Mutation.")


def test_the_crawl_finds_what_a_pupil_may_know(town):
    queries = [one for one in OPERATIONS if one.field.startswith(("Query.", "Match.", "Player."))]
    told = crawl(town.pupils[1], [town.school], queries)
    found = {field for field, answers in told.items() if MARK in answers}
    assert found >= {
        *("Query.match", "Match.entries", "Query.dispute"),
        *("Query.player", "Query.leaderboard", "Player.rating"),
    }


@pytest.mark.parametrize("who", ["stranger", "blocked"])
def test_an_outsider_finds_no_name_and_no_word(town, who):
    outsider = town.pest if who == "blocked" else town.server.guest("Stranger")
    own = outsider.command("createMatch", game="wishes", seats=4, visibility="PUBLIC")["match"]
    invite(outsider, own["matchId"], town.pupils[0])
    block(outsider, town.pupils[1])
    targets = [town.home, town.school, town.home | {"matchId": own["matchId"]}]
    # The others' streams of talk and moves are refused, and that of the outsider's table is silent.
    waits = ("Subscription.tableTalk", "Subscription.matchUpdates")
    told = crawl(outsider, targets[:2], [one for one in OPERATIONS if one.field in waits])
    others = sorted((one for one in OPERATIONS if one.field not in waits), key=readings_first)
    told |= crawl(outsider, targets, others)
    assert told.keys() == {operation.field for operation in OPERATIONS}
    assert town.pupils[0].id in told["Query.lobby"]
    assert town.pupils[1].id in told["Query.myBlocks"]
    assert [field for field, answers in told.items() if MARK in answers] == []
