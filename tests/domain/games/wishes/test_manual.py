import re

from domain.editions.content import decode_edition
from domain.games.wishes import GAME
from tests.domain.games.wishes.sitting import Sitting
from tests.examples.pages import manual

MANUAL = manual("games.md#300 Wishes")


def test_the_manual_lists_every_rule():
    assert tuple(re.findall(r"^\| (WI-\d+) \|", MANUAL, re.MULTILINE)) == GAME.rule_ids


def test_each_move_in_the_manual_is_legal_in_its_stage():
    rows = re.findall(r"^\| `(.+?)` \| `(Wishes\w+)` \| `(\w+)` \| (\w+)", MANUAL, re.MULTILINE)
    assert len(rows) == 7
    for notation, type_name, stage, first_word in rows:
        moves = Sitting(3 if first_word == "Three" else 4).until(stage).moves(0)
        assert (notation, type_name) in [(m.notation, m.__struct_config__.tag) for m in moves]


def test_the_manuals_deck_lacks_nothing_but_more_wishes():
    (example,) = re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)
    (fault,) = GAME.edition_faults(decode_edition(GAME, example.encode()))
    assert fault.problem.startswith("too few wishes")
