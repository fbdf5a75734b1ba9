"""Lists read summaries, and fold a match only for a field that needs one."""

import pytest

from projections.copies.streams import StreamCopies
from projections.redis.keyspace import Keyspace
from service.api.schema import build_schema
from service.api.strawberry_internals import attribute_of
from service.limits import costs, pacing
from service.matches import reader
from service.matches.summaries import Summaries
from service.views.matches import FROM_THE_STATE
from tests.harness import Party, eventually, refused
from tests.harness.sittings import WITH_BIDS, bid, flush, serve
from tests.service.worker.test_ratings import seated

OBJECTS = {
    "bank": "{ seconds }",
    "game": "{ id }",
    "seats": "{ player { id } character { key } away resigned deadline signs publicKey }",
    "standings": "{ seat place score }",
}
MATCH = build_schema(WITH_BIDS).type_map["Match"]
PLAIN = [name for name, field in MATCH.fields.items() if attribute_of(field)]
SUMMARY = " ".join(
    f"{name} {OBJECTS.get(name, '')}" for name in PLAIN if name not in FROM_THE_STATE
)


def mine(player, selection, arguments="first: 100"):
    query = f"{{ myMatches({arguments}) {{ nodes {{ {selection} }} }} }}"
    eventually(lambda: "errors" not in player.post("{ myMatches { __typename } }").json())
    return player.ask(query)["myMatches"]["nodes"]


@pytest.fixture
def career(deployment):
    """A player's finished, running and waiting matches, the last first."""
    server = serve(deployment)
    her, rival = server.guest(), server.guest()
    finished = bid(seated(server, [her, rival]), 2, 0)
    running = seated(server, [her, rival], clockSeconds=600)
    for player in (her, rival, rival):
        player.command("play", matchId=running.id, move="bid 1")
    waiting = her.command("createMatch", game="glamour", seats=3)["match"]["matchId"]
    return server, her, [waiting, running.id, finished.id]


def test_a_list_folds_no_match_and_shows_what_a_fold_would(career, monkeypatch):
    server, her, match_ids = career
    folded = [her.match(match_id, SUMMARY) for match_id in match_ids]
    monkeypatch.setattr(reader, "steps_from", None)
    assert mine(her, SUMMARY) == folded
    flush(server)
    assert mine(her, SUMMARY) == folded


def test_a_field_that_needs_the_state_gets_it(career):
    server, her, match_ids = career
    selection = "scores legalMoves { notation } table { __typename }"
    folded = [her.match(match_id, selection) for match_id in match_ids]
    flush(server)
    assert mine(her, selection) == folded


def test_folding_for_a_list_copies_no_finished_match_into_redis(career, deployment):
    busy, _, match_ids = career
    busy.stop()  # Its worker reads matches for reasons of its own.
    server = serve(deployment, worker=False)
    flush(server)
    server.call(server.app[Keyspace].probe())
    server.call(server.app[Summaries].folded(match_ids))
    copies = [server.call(server.app[StreamCopies].events(f"match:{one}")) for one in match_ids]
    assert [copy is not None for copy in copies] == [True, True, False]


def test_her_matches_can_be_narrowed_to_a_status(career):
    _, her, match_ids = career
    for status, match_id in zip(("WAITING", "PLAYING", "FINISHED"), match_ids, strict=True):
        assert mine(her, "matchId", f"status: {status}") == [{"matchId": match_id}]
    with refused("BAD_INPUT"):
        mine(her, "matchId", "status: PLAYING, awaitingMe: true")


def test_folds_count_against_her_rate_and_summaries_do_not(embedded, monkeypatch):
    server = embedded.serve(rate_limits="on")
    table = Party(server).play(4)
    monkeypatch.setattr(costs, "FOLDED_ENTRY", costs.Cost(points=10**7))
    flush(server)
    for _ in range(2):
        assert mine(table.host, "status") == [{"status": "PLAYING"}]
    for _ in range(2):  # The first uses up her minute, and the second may still slip in.
        table.host.post(f'{{ match(id: "{table.id}", version: 3) {{ status }} }}')
    with refused("RATE_LIMITED"):
        table.host.ask("{ myMatches(first: 500) { nodes { entries(first: 30) { __typename } } } }")


def test_an_answer_is_the_same_however_often_its_work_pauses(career, monkeypatch):
    _, her, _ = career
    selection = (
        f"{SUMMARY} scores seats {{ player {{ name }} }} entries(first: 9) {{ nodes {{ text }} }}"
    )

    def answers():
        rest = her.server.http.get("/v1/me/matches", headers=her.headers)
        return mine(her, selection), rest.raise_for_status().json()

    at_once = answers()
    monkeypatch.setattr(pacing, "_SLICE_SECONDS", 0)
    assert answers() == at_once
