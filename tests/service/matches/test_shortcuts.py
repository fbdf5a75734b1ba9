"""What the server works out once, for speed, is what the long way gives."""

from itertools import chain, pairwise

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.catalogue import installed_games
from domain.match.visible import is_public, see_entry, see_table
from service.matches.commits import Commits
from tests.harness import Deployment, Party
from tests.harness.signing import SignedParty

VIEWERS = [SPECTATOR, WHOLE_TRUTH, *map(Viewer, range(3))]


@pytest.fixture(scope="module", params=[game.id for game in installed_games().games])
def matches(request, tmp_path_factory):
    """The steps of an unsigned match and of a signed one, as the writer made them."""
    steps = []
    with Deployment(tmp_path_factory.mktemp("shortcuts")) as deployment:
        server = deployment.serve(worker=False)
        with server.app[Commits].listening(steps.append):
            Party(server, request.param, 3, clockSeconds=600).finish()
            unsigned = len(steps)
            SignedParty.invited(server, request.param, 3).start().play(20)
    return steps[:unsigned], steps[unsigned:]


def test_the_match_that_a_decision_leaves_is_the_one_that_its_entry_gives(matches):
    for steps in matches:
        for before, (entry, match) in pairwise(steps):
            assert before.match.after(entry) == match


def test_a_shared_table_is_the_one_that_each_viewer_would_get(matches):
    for _, match in chain(*matches):
        for viewer in VIEWERS if match.state is not None else ():
            assert see_table(match, viewer) == match.game.table(match.setup, match.state, viewer)


def test_an_entry_is_public_only_if_all_see_the_same_of_it(matches):
    for entry, _ in chain(*matches):
        seen = {replace(see_entry(entry, viewer), proof=UNSET) for viewer in VIEWERS}
        assert is_public(entry) == (len(seen) == 1)
