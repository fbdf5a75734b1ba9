"""Every registered game, at every rules version and seat count."""

import pytest

from domain.game.catalogue import installed_games
from domain.testing.conformance.api_types import check_one_shape_per_field
from domain.testing.conformance.twins import everything_so_far
from fairtable.conformance import check_game, check_playthroughs
from tests.domain.testing.conformance.record import playthrough_file
from tests.domain.testing.conformance.secrets import MAY_LEARN

GAMES = installed_games().every_version


def named(game):
    return f"{game.id}.v{game.rules_version}"


@pytest.mark.parametrize(
    ("game", "seats"),
    [
        pytest.param(game, seats, id=f"{named(game)}-{seats}")
        for game in GAMES
        for seats in range(game.min_seats, game.max_seats + 1)
    ],
)
def test_the_game_conforms(game, seats):
    check_game(game, seats=seats, may_learn=MAY_LEARN.get(game.id, everything_so_far))


@pytest.mark.parametrize("game", GAMES, ids=named)
def test_the_rules_and_the_standard_edition_have_not_drifted(game):
    """If the change is meant: `python -m tests.domain.testing.conformance.record GAME`."""
    check_playthroughs(game, playthrough_file(game).read_bytes())


def test_one_query_can_select_every_field_of_every_game():
    check_one_shape_per_field(installed_games().games)


def test_each_description_of_secrets_is_in_use():
    assert set(MAY_LEARN) <= {game.id for game in GAMES}
