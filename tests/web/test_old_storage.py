"""Today's page on what the page of each release from 2.0 on kept in a browser."""

import pytest

from tests.fixtures.stores import FROM_2_0, serving, short
from tests.harness import eventually


@pytest.fixture(params=[path for path in FROM_2_0 if path.name == "embedded"], ids=short)
def server(request, tmp_path):
    with serving(request, tmp_path) as server:
        yield server


def test_a_guest_is_still_signed_in_and_signs_her_next_move(server, visit):
    kept = server.manifest["browser"]
    storage = {"cookies": [], "origins": [kept["storage"] | {"origin": server.url}]}
    mia = visit(server, storage_state=storage).open(f"match/{kept['matchId']}")
    mia.press("Roll the die")
    referee = server.with_role("referee")
    selection = "entries(first: 500) { nodes { by move { notation } } } seats { signs }"

    def her_moves():
        nodes = referee.match(kept["matchId"], selection)["entries"]["nodes"]
        return [node["move"] for node in nodes if node["by"] == "PLAYER" and node["move"]]

    assert eventually(her_moves, seconds=60) == [{"notation": "roll"}]
    assert referee.match(kept["matchId"], selection)["seats"][0]["signs"]
