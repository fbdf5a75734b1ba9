"""The example partnership game, and every game's options, through the API."""

import re
from random import Random

import pytest
from click.testing import CliRunner

from domain.game.catalogue import Catalogue, installed_games
from domain.testing.local_match import LocalMatch, numbered_seed
from service.cli import main
from service.cli.commands import simulate
from tests.examples.pages import manual
from tests.examples.tandem import TANDEM
from tests.harness import Deployment, Party, eventually, refused
from tests.harness.desk import record
from tests.service.cli.test_simulate import row

CATALOGUE = Catalogue([*installed_games().every_version, TANDEM])
SEATS = "seats { team player { id } }"


@pytest.fixture(scope="module")
def tandem_server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("tandem")) as deployment:
        yield deployment.serve(wiring={"catalogue": CATALOGUE})


def result_of(player):
    query = "{ myResults { nodes { place rated pointsBefore pointsAfter } } }"
    (result,) = eventually(lambda: player.ask(query)["myResults"]["nodes"])
    return result


def gain(result):
    return result["pointsAfter"] - result["pointsBefore"]


def test_seats_follow_suit_and_the_highest_card_of_the_suit_led_takes_the_trick():
    local, rng = LocalMatch(TANDEM, 4, numbered_seed(1)).fill(), Random(1)
    tricks = [0, 0]
    while max(tricks) < 5:
        laid = []
        for _ in range(4):
            seat = local.match.outline.waits[0].seat
            move = rng.choice(local.match.legal_moves(seat))
            laid.append((move.card, seat))
            led = laid[0][0].suit
            assert move.card.suit is led or led not in {
                c.suit for c in local.match.state.hands[seat]
            }
            local.make(seat, move)
        _, taker = max((card.rank, seat) for card, seat in laid if card.suit is led)
        tricks[taker % 2] += 1
        assert TANDEM.scores(local.match.setup, local.match.state) == tricks * 2
    assert local.match.outline.is_over


def test_friends_choose_to_sit_as_partners_against_bots(tandem_server):
    party, friend = Party(tandem_server, "tandem", 4, present=1), tandem_server.guest()
    party.host.command("addBot", matchId=party.id, seat=3)
    with refused("BAD_INPUT") as refusal:
        friend.command("joinMatch", inviteCode=party.code, seat=3)
    assert refusal.value.field == "seat"
    friend.command("joinMatch", inviteCode=party.code, seat=2)
    party.host.command("addBot", matchId=party.id)
    seats = [(s["team"], s["player"]["id"]) for s in friend.match(party.id, SEATS)["seats"]]
    assert seats == [(0, party.host.id), (1, "bot-1"), (0, friend.id), (1, "bot-3")]
    assert party.audit()["ok"]


def test_partners_share_their_place_and_their_change_of_rating(tandem_server):
    party = Party(tandem_server, "tandem", 4, options={"target": 3}, rated=True).finish()
    first, _, third, _ = party.latest["standings"]
    assert (first["score"], first["place"], third["place"]) == (3, 1, 2)
    results = [result_of(player) for player in party.players]
    assert results[:2] == results[2:]
    assert gain(results[first["seat"]]) > 0 > gain(results[third["seat"]])


def test_a_resigning_partners_side_loses_and_gains_no_points(tandem_server):
    party = Party(tandem_server, "tandem", 4, rated=True).play(12)
    assert party.players[2].command("resign", matchId=party.id)["match"]["status"] == "FINISHED"
    results = [result_of(player) for player in party.players]
    assert [result["place"] for result in results] == [2, 1, 2, 1]
    assert [gain(result) > 0 for result in results] == [False, True, False, True]
    assert party.audit()["ok"]


@pytest.mark.parametrize(
    ("game", "name"), [("glamour", "pointsToWin"), ("wishes", "rounds"), ("tandem", "target")]
)
def test_options_are_published_shown_and_kept_by_a_rematch(tandem_server, game, name):
    party = Party(tandem_server, game, 4, options={name: 1}).finish()
    view = party.host.match(party.id, "options game { optionsSchema }")
    assert view["options"] == {name: 1}
    assert list(view["game"]["optionsSchema"]["properties"]) == [name]
    again = party.players[1].command("rematch", "match { options }", matchId=party.id)
    assert again["match"]["options"] == {name: 1}


def test_a_record_with_options_verifies(tandem_server, tmp_path):
    party = Party(tandem_server, "wishes", 3, options={"rounds": 1}).finish()
    (file := tmp_path / "record.json").write_text(record(party.host, party.id), "utf-8")
    assert (
        CliRunner().invoke(main, ["verify", str(file), "--jwks", tandem_server.url]).exit_code == 0
    )
    assert "Round 1 of 1 begins." in CliRunner().invoke(main, ["replay", str(file)]).output


def test_options_may_be_written_into_the_query_and_defaults_are_shown(tandem_server):
    ask = """mutation { createMatch(input: {game: "%s", seats: 3, options: %s}) {
        match { options seats { team } } } }"""
    host = tandem_server.guest()
    asked = [("wishes", "{rounds: 5}"), ("wishes", "null"), ("friends-forever", "{}")]
    matches = [host.ask(ask % each)["createMatch"]["match"] for each in asked]
    assert [match["options"] for match in matches] == [{"rounds": 5}, {"rounds": 3}, None]
    assert matches[0]["seats"] == [{"team": None}] * 3


def test_rest_takes_options_and_chosen_seats(tandem_server):
    def post(path, **body):
        return tandem_server.http.post(f"/v1{path}", json=body, headers=host.headers)

    host = tandem_server.guest()
    match = post("/matches", game="tandem", seats=4, options={"target": 9}).json()["match"]
    assert match["options"] == {"target": 9}
    seats = post(f"/matches/{match['matchId']}/bots", seat=2).json()["match"]["seats"]
    assert (seats[2]["team"], seats[2]["player"]["id"]) == (0, "bot-2")
    refusal = post("/matches", game="wishes", seats=4, options={"rounds": 19})
    assert refusal.status_code == 400
    assert "lasts 4 players 18 rounds" in refusal.json()["detail"]


def test_a_retry_must_ask_for_the_same_options(tandem_server):
    host, asked = tandem_server.guest(), {"game": "wishes", "seats": 3, "commandId": "once"}
    first = host.command("createMatch", **asked, options={"rounds": 2})
    assert host.command("createMatch", **asked, options={"rounds": 2.0}) == first
    with refused("COMMAND_ID_REUSED"):
        host.command("createMatch", **asked, options={"rounds": 4})


def test_simulate_takes_options_and_counts_wins_by_team(monkeypatch):
    monkeypatch.setattr(simulate, "installed_games", lambda: CATALOGUE)
    arguments = "simulate tandem --matches 200 --option target=1 --bot 0 --bot 2"
    result = CliRunner().invoke(main, arguments.split())
    assert 'Options: {"target":1}' in result.stdout
    assert row(result, "moves")[0] == "4.0"
    bots, others = (float(row(result, f"seats {s} and {s + 2}")[0][:-1]) for s in (0, 1))
    assert bots + others == pytest.approx(100)
    assert bots > others


@pytest.mark.parametrize(
    ("option", "message"),
    [("rounds", "is not NAME=VALUE"), ("rounds=many", "whole number"), ("rounds=19", "18 rounds")],
)
def test_simulate_refuses_a_wrong_option(option, message):
    result = CliRunner().invoke(main, ["simulate", "wishes", "--option", option])
    assert result.exit_code != 0
    assert message in result.output


def test_the_manuals_examples_run(tandem_server):
    page = manual("matches.md#Options and teams")
    listed, created = map(tandem_server.guest().ask, re.findall(r"(?s)```graphql\n(.*?)```", page))
    assert {"id": "friends-forever", "optionsSchema": None} in listed["games"]
    assert created["createMatch"]["match"]["options"] == {"rounds": 5}
