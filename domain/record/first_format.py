"""Takes all that format 2 added out of a JSON Schema, which leaves the schema of format 1."""

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

from msgspec import inspect
from msgspec.structs import astuple, fields

from domain.values.formats import added_fields, is_addition

Json = dict[str, Any]

_DEFINITIONS = "#/$defs/"


def without_additions(definitions: Json, root: Json, types: Iterable[type]) -> Json:
    """`definitions` come from `types`. Those that `root` no longer refers to are dropped."""
    new_kinds = set()
    for kind in set(_classes_in(inspect.multi_type_info(types))):
        definition = definitions.get(kind.__name__, {})
        if is_addition(kind):
            new_kinds.add(_DEFINITIONS + kind.__name__)
        elif issubclass(kind, Enum):
            definition["enum"] = [v for v in definition["enum"] if not is_addition(kind(v))]
        else:
            for field in fields(kind):
                if field.name in added_fields(kind):
                    del definition["properties"][field.encode_name]
    kept: Json = _without(definitions, new_kinds)
    used: set[str] = set()
    found = set(_references_in(root))
    while found:
        used |= found
        found = set(_references_in([kept[name] for name in found])) - used
    return {name: definition for name, definition in kept.items() if name in used}


def _classes_in(described: object) -> Iterator[Any]:
    if isinstance(described, inspect.StructType | inspect.EnumType):
        yield getattr(described.cls, "__origin__", described.cls)
    if isinstance(described, inspect.Type | inspect.Field):
        described = astuple(described)
    if isinstance(described, tuple):
        for part in described:
            yield from _classes_in(part)


def _without(schema: Any, references: set[str]) -> Any:
    """A copy whose unions and discriminators no longer offer those kinds."""

    def is_kept(part: object) -> bool:
        reference = part.get("$ref") if isinstance(part, dict) else part
        return not (isinstance(reference, str) and reference in references)

    if isinstance(schema, dict):
        return {key: _without(part, references) for key, part in schema.items() if is_kept(part)}
    if isinstance(schema, list):
        return [_without(part, references) for part in schema if is_kept(part)]
    return schema


def _references_in(schema: object) -> Iterator[str]:
    if isinstance(schema, str) and schema.startswith(_DEFINITIONS):
        yield schema.removeprefix(_DEFINITIONS)
    elif isinstance(schema, dict | list):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from _references_in(part)
