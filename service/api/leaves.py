"""Reads all the attributes that a plan selects in one expression, and serializes its leaves."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from graphql import GraphQLEnumType, GraphQLScalarType, get_nullable_type, is_non_null_type
from graphql.execution import Executor

Reader = Callable[[Any], dict[str, Any]]

_REMEMBERED_VALUES = 1024
_AS_THEY_ARE = {"String": "str", "ID": "str", "Boolean": "bool"}
"""The Python type whose values need no serializing, for each scalar that has one."""


class Place(NamedTuple):
    """One key of an object."""

    key: str
    path: str | None = None
    """The attribute that holds its value, with dots if it is nested."""
    kind: Any = None
    """Its GraphQL type, if it is a leaf. Any other value is given as it is."""
    constant: str | None = None
    """Its value if it has no `path`."""


def reader_of(places: Iterable[Place]) -> Reader:
    """A function that gives an object's data. It raises if any of the places fails.

    Its source holds only the schema's own attribute names. The keys are a client's text, so they
    are passed in as values.
    """
    given: dict[str, Any] = {}
    items = []
    for number, (key, path, declared, constant) in enumerate(places):
        helper, value = f"with_{number}", f"source.{path}"
        kind = get_nullable_type(declared)
        given[f"key_{number}"] = key
        if path is None:
            given[helper], value = constant, helper
        elif kind is not None:
            given[helper], plain = serializer(declared), _AS_THEY_ARE.get(kind.name)
            is_null = "" if is_non_null_type(declared) else " or value is None"
            value = (
                f"value if type(value := {value}) is {plain}{is_null} else {helper}(value)"
                if plain
                else f"{helper}({value})"
            )
        items.append(f"key_{number}: {value}")
    reader: Reader = eval(f"lambda source: {{{', '.join(items)}}}", given)
    return reader


def serializer(declared: Any) -> Callable[[Any], Any]:
    """The function that serializes a scalar or an enum, as graphql-core does."""
    return _serializer(get_nullable_type(declared), is_non_null_type(declared))


@cache
def _serializer(
    kind: GraphQLScalarType | GraphQLEnumType, is_required: bool
) -> Callable[[Any], Any]:
    def serialize(value: object) -> Any:
        if value is None and is_required:
            raise null_in(kind.name)
        return None if value is None else Executor.complete_leaf_value(kind, value)

    recurs = isinstance(kind, GraphQLEnumType) or kind.name == "Int"
    return _Serialized(serialize).__getitem__ if recurs else serialize


class _Serialized(dict[Any, Any]):
    """Numbers and enums recur, and looking one up is much quicker than serializing it."""

    def __init__(self, serialize: Callable[[Any], Any]) -> None:
        self._serialize = serialize

    def __missing__(self, value: object) -> Any:
        if len(self) >= _REMEMBERED_VALUES:
            self.clear()
        serialized = self[value] = self._serialize(value)
        return serialized


def null_in(name: str) -> TypeError:
    return TypeError(f"`{name}` can't be null.")
