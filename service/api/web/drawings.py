"""The drawings that plug-ins bring, as files for the page."""

import json
import logging
from collections.abc import Iterator
from importlib.resources.abc import Traversable

from domain.game.catalogue import Catalogue
from domain.game.interface import AnyGame
from domain.game.vocabulary import type_name

logger = logging.getLogger(__name__)


def drawing_files(catalogue: Catalogue) -> dict[str, bytes]:
    """Each file by its name under `/static/`, and a module that lists the drawings."""
    files: dict[str, bytes] = {}
    listed = []
    for game in catalogue.games:
        own = _files_of(game)
        if own:
            files |= {f"plug-ins/{game.id}/{name}": body for name, body in own.items()}
            listed.append({"id": game.id, "hasStyle": "style.css" in own, "types": _types(game)})
    return files | {"plug-ins/index.js": f"export default {json.dumps(listed)};\n".encode()}


def _files_of(game: AnyGame) -> dict[str, bytes]:
    if game.drawing_folder is None:
        return {}
    try:
        files = dict(_read(game.drawing_folder))
    except (OSError, AttributeError) as error:  # A path given as a string has no `iterdir`.
        logger.warning("%s gets the plain view: its drawing is unreadable. %s", game.id, error)
        return {}
    if "index.js" not in files:
        logger.warning("%s gets the plain view: its drawing_folder has no index.js.", game.id)
        return {}
    return files


def _read(folder: Traversable, above: str = "") -> Iterator[tuple[str, bytes]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _read(item, f"{above}{item.name}/")
        else:
            yield above + item.name, item.read_bytes()


def _types(game: AnyGame) -> dict[str, object]:
    """The names in the schema from which the page finds out what to ask for."""
    return {
        "edition": type_name(game.prefix, game.edition_type.__name__),
        "moves": [type_name(game.prefix, kind.__name__) for kind in game.move_types],
        "effects": [type_name(game.prefix, kind.__name__) for kind in game.effect_types],
    }
