from pathlib import Path

from fairtable_tandem import GAME
from fairtable_tandem.pieces import Dealt

from fairtable.conformance import check_game, check_playthroughs, record_playthroughs

PLAYTHROUGHS = Path(__file__).with_name("playthroughs.jsonl")


def may_learn(seat, history):
    """Everything is open but the hands that the other seats are dealt, a partner's too."""
    last = history[-1]
    return last.move, [e for e in last.effects if type(e) is not Dealt or e.seat == seat]


def test_tandem_conforms():
    check_game(GAME, may_learn=may_learn)


def test_a_short_match_keeps_its_secrets_too():
    check_game(GAME, may_learn=may_learn, options={"target": 2})


def test_the_rules_of_tandem_have_not_drifted():
    check_playthroughs(GAME, PLAYTHROUGHS.read_bytes())


if __name__ == "__main__":
    usual, short = record_playthroughs(GAME), record_playthroughs(GAME, options={"target": 2})
    PLAYTHROUGHS.write_bytes(usual + short)
