"""From the bytes of an operator's file to an edition that is safe to play."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NoReturn

import msgspec

from domain.editions import json_faults as edition_json
from domain.editions.text import WHOLE_FILE, quoted, text_problem
from domain.game.catalogue import Catalogue
from domain.game.interface import AnyGame, Fault, FaultyEdition
from domain.game.vocabulary import Edition

LARGEST_FILE = 1024 * 1024
LONGEST_NAME = 100
MOST_FAULTS = 500


def read_edition_file(
    catalogue: Catalogue, file_name: str, content: bytes
) -> tuple[AnyGame, Edition]:
    """JSON for any game, or a format of one game's own. Raises `FaultyEdition`."""
    if len(content) > LARGEST_FILE:
        _refuse(WHOLE_FILE, "it is larger than 1 MiB, the limit for an edition")
    if not content.strip():
        _refuse(WHOLE_FILE, "it is empty")
    if problem := text_problem(file_name):
        _refuse("the file's name", problem)
    try:
        read = _from_json if file_name.lower().endswith(".json") else _imported
        game, edition = read(catalogue, file_name, content)
        _refuse_any([*_name_faults(edition.name), *game.edition_faults(edition)])
    except FaultyEdition as faulty:
        raise FaultyEdition(_first_faults(faulty.faults)) from None
    return game, edition


def _from_json(catalogue: Catalogue, file_name: str, content: bytes) -> tuple[AnyGame, Edition]:
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        _refuse(WHOLE_FILE, f"line {line} is not {error.encoding.upper()} text; save it as UTF-8")
    data = edition_json.parse(text)
    game = _game_named_in(catalogue, data)
    _refuse_any(islice(edition_json.shape_faults(data, game.edition_type), MOST_FAULTS + 1))
    return game, msgspec.convert(data, game.edition_type)


def _game_named_in(catalogue: Catalogue, data: Any) -> AnyGame:
    if not isinstance(data, dict):
        _refuse(WHOLE_FILE, "an edition is one JSON object, with a `game` and a `name`")
    ids = [game.id for game in catalogue.games]
    named = data.get("game")
    if named not in ids:
        problem = "it is missing" if named is None else f"{quoted(str(named))} is not installed"
        _refuse("game", f"{problem}; name one of {', '.join(ids)}")
    return catalogue.latest(data["game"])


def _imported(catalogue: Catalogue, file_name: str, content: bytes) -> tuple[AnyGame, Edition]:
    """Asks every game to import the file, since one game's faulty CSV may be another's good one."""
    readings: list[tuple[AnyGame, Edition]] = []
    faults: list[Fault] = []
    for game in catalogue.games:
        try:
            edition = game.import_edition(file_name, content)
        except FaultyEdition as faulty:
            faults += faulty.faults
        else:
            readings += [] if edition is None else [(game, edition)]
    if len(readings) > 1:  # A game that had to guess gives way to one whose format this is.
        sure = [each for each in readings if not each[0].import_remarks(file_name, content)]
        readings = sure or readings
    if len(readings) > 1:
        games = " and ".join(game.id for game, _ in readings)
        _refuse(WHOLE_FILE, f"{games} can each read it; write it as JSON, which names its game")
    if not readings:
        _refuse_any(faults)
        _refuse(WHOLE_FILE, "no installed game reads such files; JSON needs a name ending in .json")
    return readings[0]


def _name_faults(name: str) -> Iterator[Fault]:
    if not name.strip():
        yield Fault("name", "it is empty")
    elif len(name) > LONGEST_NAME:
        yield Fault("name", f"it has {len(name)} characters, and the limit is {LONGEST_NAME}")


def _first_faults(faults: tuple[Fault, ...]) -> tuple[Fault, ...]:
    if len(faults) <= MOST_FAULTS:
        return faults
    return (*faults[:MOST_FAULTS], Fault(WHOLE_FILE, f"it has more than {MOST_FAULTS} faults"))


def _refuse(place: str, problem: str) -> NoReturn:
    raise FaultyEdition([Fault(place, problem)])


def _refuse_any(faults: Iterable[Fault]) -> None:
    if found := tuple(faults):
        raise FaultyEdition(found)
