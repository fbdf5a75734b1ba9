from pathlib import Path

from fairtable_go import GAME

from fairtable.conformance import check_game, check_playthroughs, record_playthroughs

PLAYTHROUGHS = Path(__file__).with_name("playthroughs.jsonl")


def test_go_conforms():
    check_game(GAME, matches=1)


def test_the_rules_of_go_have_not_drifted():
    check_playthroughs(GAME, PLAYTHROUGHS.read_bytes())


if __name__ == "__main__":
    PLAYTHROUGHS.write_bytes(record_playthroughs(GAME))
