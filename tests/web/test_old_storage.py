"""Today's page on what the page of each release from 2.0 on kept in a browser."""

import pytest

from tests.fixtures.stores import FROM_2_0, serving, short
from tests.harness import eventually
from tests.web.family import Family
from tests.web.visitor import READY_MOVE


@pytest.fixture(params=[path for path in FROM_2_0 if path.name == "embedded"], ids=short)
def server(request, tmp_path):
    with serving(request, tmp_path) as server:
        yield server


def test_two_children_are_still_signed_in_and_each_signs_her_next_move(server, visit):
    kept = server.manifest["browser"]
    storage = {"cookies": [], "origins": [kept["storage"] | {"origin": server.url}]}
    family = Family.on_a_phone(visit, server, storage_state=storage)
    family.visitor.open(f"match/{kept['matchId']}")
    while not {"Your turn, Mia!", "Your turn, Noor!"} <= family.headlines:
        family.page.locator(READY_MOVE).first.wait_for()
        family.move()
    referee = server.with_role("referee")

    def both_have_signed():
        seats = referee.match(kept["matchId"], "seats { sharesUsed }")["seats"]
        return [seat["sharesUsed"] > 1 for seat in seats] == [True, True]

    eventually(both_have_signed, seconds=60)
