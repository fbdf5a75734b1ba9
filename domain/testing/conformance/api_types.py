"""A game's moves, effects, table and edition must make well-described GraphQL types."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import inspect

from domain.game.interface import AnyGame
from domain.game.vocabulary import type_name
from domain.match.entry import MATCH_EFFECTS
from domain.testing.conformance.failure import Nonconformity, at, require
from domain.values import Value

_SCALARS: dict[type[inspect.Type], str] = {
    inspect.IntType: "Int",
    inspect.StrType: "String",
    inspect.BoolType: "Boolean",
    inspect.DateTimeType: "DateTime",
}
_ADDED_TO_EFFECTS = {"text"}
_ADDED_TO_EDITIONS = {"type"}
_ADDED_TO_MOVES = {"notation", "label", "textUse"}


def check_api_types(game: AnyGame) -> None:
    require(game.move_types, "`move_types` is empty")
    tagged = (*game.move_types, *game.effect_types, game.table_type)
    for kind in tagged:
        require(
            kind.__struct_config__.tag == type_name(game.prefix, kind.__name__),
            f'{kind.__name__} or its base class needs `tag=prefixed("{game.prefix}")`',
        )
    named: dict[str, type] = {}
    for kind in (*tagged, game.edition_type):
        _check_described(inspect.type_info(kind), game.prefix, named)
    _check_free_of(_ADDED_TO_MOVES, game.move_types)
    _check_free_of(_ADDED_TO_EFFECTS, game.effect_types)
    _check_free_of(_ADDED_TO_EDITIONS, [game.edition_type])
    check_one_shape_per_field([game])


def check_one_shape_per_field(games: Sequence[AnyGame]) -> None:
    """GraphQL refuses a query that selects one field name with two types, even in two fragments.

    A clash between games' own fields fails. A clash with a shared effect's field only warns, since
    a later release may add such a field after the game was written.
    """
    moves = _uses(kind for game in games for kind in game.move_types)
    effects = _uses(kind for game in games for kind in game.effect_types)
    tables = _uses(game.table_type for game in games)
    editions = _uses(game.edition_type for game in games)
    for uses in (moves, effects, tables, editions):
        for clash in _clashes(uses, uses):
            raise Nonconformity(f"{clash}, so no query could select both. Rename one")
    for clash in _clashes(_uses(MATCH_EFFECTS), effects):
        warnings.warn(f"{clash}, so a query that selects both needs an alias.", stacklevel=2)


class _Use(NamedTuple):
    """A field that a query can select on `owner`."""

    owner: str
    path: str
    shape: str


def _uses(kinds: Iterable[type]) -> list[_Use]:
    return [
        _Use(kind.__name__, path, shape)
        for kind in kinds
        for path, shape in _selections(inspect.type_info(kind), "", ())
    ]


def _clashes(earlier: Sequence[_Use], later: Sequence[_Use]) -> Iterator[str]:
    first_uses = {use.path: use for use in reversed(earlier)}
    for use in later:
        first = first_uses.get(use.path, use)
        if first.shape != use.shape:
            yield f"`{use.path}` is {first.shape} in {first.owner} but {use.shape} in {use.owner}"


def _check_described(info: Any, prefix: str, named: dict[str, type]) -> None:
    if not isinstance(info, inspect.StructType | inspect.EnumType):
        return
    kind: type = info.cls
    name = type_name(prefix, kind.__name__)
    if name in named:
        require(named[name] is kind, f"two classes would both be {name} in the API")
        return
    named[name] = kind
    require(vars(kind).get("__doc__"), f"{kind.__name__} needs a docstring")
    for field in _fields(info):
        with at(f"{kind.__name__}.{field.name}"):
            require(field.encode_name.isascii(), "a field's name must be ASCII")
            require(_description(field.type), "it needs a description: `Annotated[..., doc(...)]`")
            _, inner = _shape(field.type)
        _check_described(inner, prefix, named)


def _check_free_of(reserved: set[str], kinds: Iterable[type]) -> None:
    for kind in kinds:
        for field in _fields(inspect.type_info(kind)):
            require(
                field.encode_name not in reserved,
                f"{kind.__name__}.{field.name} hides a field that the API adds. Rename it",
            )


def _selections(info: Any, above: str, within: tuple[type, ...]) -> Iterator[tuple[str, str]]:
    for field in _fields(info):
        shape, inner = _shape(field.type)
        path = above + field.encode_name
        yield path, shape
        if isinstance(inner, inspect.StructType) and inner.cls not in within:
            yield from _selections(inner, f"{path}.", (*within, inner.cls))


def _fields(info: Any) -> tuple[inspect.Field, ...]:
    return info.fields if isinstance(info, inspect.StructType) else ()


def _description(info: inspect.Type) -> str | None:
    if not isinstance(info, inspect.Metadata):
        return None
    return (info.extra_json_schema or {}).get("description")


def _shape(info: inspect.Type) -> tuple[str, inspect.Type]:
    """The type as GraphQL compares it, and what lies inside its lists."""
    match info:
        case inspect.Metadata():
            return _shape(info.type)
        case inspect.UnionType() if info.includes_none and len(info.types) == 2:
            shape, inner = _shape(next(t for t in info.types if type(t) is not inspect.NoneType))
            return shape.removesuffix("!"), inner
        case inspect.VarTupleType():
            shape, inner = _shape(info.item_type)
            return f"[{shape}]!", inner
        case inspect.EnumType() if issubclass(info.cls, StrEnum):
            return f"{info.cls.__module__}.{info.cls.__name__}!", info
        case inspect.StructType() if issubclass(info.cls, Value) and info.fields:
            return "an object!", info
    require(
        type(info) in _SCALARS,
        f"the API has no {type(info).__name__}. Use int, str, bool, datetime, a StrEnum, "
        "a Value with fields, `tuple[X, ...]` or `X | None`",
    )
    return f"{_SCALARS[type(info)]}!", info
