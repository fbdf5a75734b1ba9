from fairtable_go import GAME

from fairtable.conformance import check_game


def test_go_conforms():
    check_game(GAME, matches=2)
