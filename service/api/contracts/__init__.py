"""The published contracts: generated from the code, and compared with the last release's."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from fairtable_proofs.values import NEWEST_FORMAT

from domain.game.catalogue import Catalogue, installed_games, is_built_in
from domain.record import record_schema
from service.api.contracts.breaks import graphql_breaks, openapi_breaks, record_breaks
from service.api.rest.openapi import openapi_document
from service.api.schema import strawberry_schema

CURRENT = Path(__file__).parents[3] / "openapi"
RELEASED = CURRENT / "released"
INTENDED_BREAKS = CURRENT / "intended-breaks.txt"
"""The breaks since the last release that CHANGELOG.md gives an upgrade step for, one a line."""

# The schemas of earlier formats are frozen files beside it.
_RECORD_SCHEMA = f"record-{NEWEST_FORMAT}.schema.json"

_BREAKS: dict[str, Callable[[str, str], Iterable[str]]] = {
    "openapi.json": openapi_breaks,
    "schema.graphql": graphql_breaks,
    _RECORD_SCHEMA: record_breaks,
}


def generate() -> dict[str, str]:
    """Each contract's text by its file's name. Plug-in games are left out."""
    catalogue = Catalogue(filter(is_built_in, installed_games().every_version))
    return {
        "openapi.json": _json_text(openapi_document(catalogue)),
        "schema.graphql": strawberry_schema(catalogue).as_str() + "\n",
        _RECORD_SCHEMA: _json_text(record_schema()),
    }


def read(folder: Path) -> dict[str, str]:
    """The contracts in a folder, by file name. An older release may lack the newer ones."""
    found = (folder / name for name in _BREAKS if (folder / name).exists())
    return {path.name: path.read_text(encoding="utf-8") for path in found}


def write(folder: Path, contracts: Mapping[str, str]) -> None:
    folder.mkdir(exist_ok=True)
    for name, text in contracts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def breaking_changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """All that could break a client written against `old`."""
    return [
        f"{name}: {change}"
        for name in old
        if old[name] != new[name]
        for change in _BREAKS[name](old[name], new[name])
    ]


def intended_breaks() -> list[str]:
    return INTENDED_BREAKS.read_text(encoding="utf-8").splitlines()


def _json_text(document: object) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"
