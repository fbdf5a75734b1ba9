"""The schema: the root fields of every module in `operations`, and the types of every game."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from typing import Any

import strawberry

from domain.game.catalogue import Catalogue
from domain.match.effects import MATCH_EFFECTS
from service.api import operations
from service.api.mirrors import mirror
from service.api.types.shared import Edition, Effect, Move, Table

_ROOTS = {
    "Query": "Reads. A failure is an error with a stable `extensions.code`.",
    "Mutation": (
        "Commands. One on a match takes a `commandId`, whose scope is the player and the match, or "
        "for `createMatch` the player. Reusing it with other input gives COMMAND_ID_REUSED."
    ),
    "Subscription": "Live updates, over `graphql-transport-ws` or `graphql-sse`.",
}


@cache
def build_schema(catalogue: Catalogue) -> strawberry.Schema:
    query, mutation, subscription = map(_root_type, _ROOTS)
    schema = strawberry.Schema(query, mutation, subscription, types=[*_implementations(catalogue)])
    schema._schema.type_map["DateTime"].description = "An RFC 3339 time, in UTC."
    return schema


def _root_type(name: str) -> type:
    modules = pkgutil.iter_modules(operations.__path__, f"{operations.__name__}.")
    parts = (getattr(importlib.import_module(module.name), name, None) for module in modules)
    merged = type(name, tuple(part for part in parts if part is not None), {})
    return strawberry.type(merged, description=_ROOTS[name])


def _implementations(catalogue: Catalogue) -> Iterator[Any]:
    yield from (mirror(effect, "", Effect) for effect in MATCH_EFFECTS)
    for game in catalogue.every_version:
        yield mirror(game.edition_type, game.prefix, Edition)
        yield mirror(game.table_type, game.prefix, Table)
        yield from (mirror(move, game.prefix, Move) for move in game.move_types)
        yield from (mirror(effect, game.prefix, Effect) for effect in game.effect_types)
