import copy
import json
from random import Random

import pytest

from domain.editions.content import standard_edition
from domain.editions.file import LARGEST_FILE, MOST_FAULTS, read_edition_file
from domain.game.catalogue import Catalogue, installed_games
from domain.game.interface import FaultyEdition
from domain.games.wishes import GAME as WISHES
from domain.testing.local_match import LocalMatch, numbered_seed

GAMES = installed_games().games
DECK = WISHES.standard_edition_file.read_text(encoding="utf-8")
each_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)


def faults(content, name="mine.json", catalogue=None):
    content = content.encode() if isinstance(content, str) else content
    with pytest.raises(FaultyEdition) as raised:
        read_edition_file(catalogue or installed_games(), name, content)
    return [f"{fault.place}: {fault.problem}" for fault in raised.value.faults]


def deck(**changes):
    return json.dumps(json.loads(DECK) | changes)


@each_game
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_json_as_people_save_it_gives_the_same_edition(game, encoding, line_end):
    text = game.standard_edition_file.read_text(encoding="utf-8").replace("\n", line_end)
    read = read_edition_file(installed_games(), "Mine.JSON", text.encode(encoding))
    assert read == (game, standard_edition(game))


REFUSALS = [
    (" \n", "the file: it is empty"),
    (" " * LARGEST_FILE + "{}", "the file: it is larger than 1 MiB"),
    ("[]", "the file: an edition is one JSON object"),
    ("{}", "game: it is missing; name one of friends-forever, glamour, wishes"),
    ('{"game": "chess"}', "game: “chess” is not installed"),
    ('{"game": []}', "game: “[]” is not installed"),
    (DECK[:500], "line 9, column"),
    (DECK.rstrip()[:-1], "line 306, column 1: the JSON breaks off before its end"),
    ('{"game": "wishes",\r}', "JSON allows no comma before a closing bracket"),
    ('{\r// mine\r"game": "wishes"}', "line 2, column 1: JSON allows no comments"),
    ("{“game”: “wishes”}", "line 1, column 2: JSON needs straight double quotes"),
    ('{"a": [{"b": 1, "b": 1}]}', "a[0].b: this key is given twice"),
    ('{"\\u001b": 1}', "the file: a key can't be read: it holds the control character U+001B"),
    ('{"a": 2147483648}', "a: numbers go up to 2147483647"),
    ('{"a": ' + "9" * 5000 + "}", "the file: it holds a number with thousands of digits"),
    ("[" * 40 + "]" * 40, "the file: it is nested more than 32 levels deep"),
    ("[" * 100_000, "the file: it is nested more than 32 levels deep"),
    (deck(name="a\x1b[2J"), "name: it holds the control character U+001B"),
    (deck(name="a\u202eb"), "name: it holds the control character U+202E"),
    (deck(name="a\ud800"), "name: it holds the damaged character U+D800"),
    (deck(name=" "), "name: it is empty"),
    (deck(name="x" * 101), "name: it has 101 characters"),
    (deck(wishes=[]), "wishes: too few wishes"),
    ('{"name": "é"}'.encode("cp1252"), "the file: line 1 is not UTF-8 text"),
]


@pytest.mark.parametrize(("content", "fault"), REFUSALS, ids=[fault for _, fault in REFUSALS])
def test_a_faulty_file_is_refused_with_the_cause_and_its_place(content, fault):
    (found,) = faults(content)
    assert fault in found


def test_every_fault_of_shape_is_reported_at_once():
    wishes = [{"text": 1, "category": "FAMILY"}, {"txet": "Fly", "category": "blue"}, None]
    assert faults(deck(wishes=wishes)) == [
        "wishes[0].text: expected `str`, got `int`",
        "wishes[1]: “txet” is no field here; the fields are text, category",
        "wishes[1].category: “blue” is not one of ACCOMPLISHMENTS, FAMILY, EXPERIENCES, TREASURES",
        "wishes[1].text: this field is missing",
        "wishes[2]: expected `object`, got `null`",
    ]


def test_a_flood_of_faults_is_cut_short():
    found = faults(deck(wishes=[0] * 10_000))
    assert (len(found), found[-1]) == (MOST_FAULTS + 1, "the file: it has more than 500 faults")


def test_a_file_of_an_unknown_kind_is_refused():
    assert "no installed game reads such files" in faults(DECK, "mine.yaml")[0]


def test_a_file_name_with_a_control_character_is_refused():
    assert faults(DECK, "a\nb.json")[0].startswith("the file's name: it holds the control")


class ReadsAnySheet(type(WISHES)):
    id = "zoo"
    prefix = "Zoo"

    def import_edition(self, file_name, content):
        return standard_edition(WISHES)


def test_one_games_faulty_sheet_may_be_anothers_edition():
    catalogue = Catalogue([WISHES, ReadsAnySheet()])
    assert read_edition_file(catalogue, "zoo.csv", b"animal,legs")[0].id == "zoo"


def test_a_sheet_that_two_games_can_read_is_refused():
    sheet = "text,category\n" + "".join(f"Wish {number},pink\n" for number in range(48))
    (fault,) = faults(sheet, "both.csv", Catalogue([WISHES, ReadsAnySheet()]))
    assert "wishes and zoo can each read it" in fault


def slots(value):
    """Every container in some JSON, with each of its keys."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@each_game
def test_a_mistyped_edition_is_either_refused_or_can_be_played_to_the_end(game):
    rng = Random(1)
    standard = json.loads(game.standard_edition_file.read_bytes())
    refused = 0
    for _ in range(40):
        data = copy.deepcopy(standard)
        container, key = rng.choice(list(slots(data)))
        container[key] = rng.choice([0, -1, 1, 7, 10**6, 1.5, "", "x", [], [0], {}, None])
        try:
            _, edition = read_edition_file(installed_games(), "a.json", json.dumps(data).encode())
        except FaultyEdition:
            refused += 1
        else:
            local = LocalMatch(game, game.max_seats, numbered_seed(1), edition).fill()
            assert local.play_out(rng).match.outline.is_over
    assert refused > 0
