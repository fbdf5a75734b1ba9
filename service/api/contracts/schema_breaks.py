"""Breaking changes between two JSON Schemas.

As in GraphQL, a reply may gain fields, enum values and kinds. A keyword that has no rule here may
not change at all, so that nothing passes only because it isn't understood.
"""

from collections.abc import Iterator
from enum import Enum, auto
from functools import reduce
from operator import getitem
from typing import Any

Json = dict[str, Any]

_NULL = {"type": "null"}
_NOT_CONSTRAINTS = {"description", "title", "$schema", "$defs", "discriminator"}
_NESTED = {"items": "[]", "contentSchema": "'s content"}
_WITH_RULES = {*_NESTED, "properties", "required", "enum", "oneOf", "minimum", "maximum"}


class Flow(Enum):
    REQUEST = auto()
    """An old client writes the value, and the new schema must take it."""
    REPLY = auto()
    """An old client reads the value."""


class Comparison:
    def __init__(self, old_document: Json, new_document: Json) -> None:
        self._documents = old_document, new_document
        self._compared: set[tuple[str, Flow]] = set()

    def resolved(self, old: Json, new: Json) -> tuple[Json, Json]:
        return _resolved(self._documents[0], old), _resolved(self._documents[1], new)

    def breaks(self, old: Json, new: Json, flow: Flow, place: str) -> Iterator[str]:
        (old, was_nullable), (new, is_nullable) = _without_null(old), _without_null(new)
        if was_nullable != is_nullable and is_nullable == (flow is Flow.REPLY):
            yield f"{place} {'may now' if is_nullable else 'may no longer'} be null."
        if flow is Flow.REPLY and "$ref" in old and old in new.get("oneOf", ()):
            new = old  # The reply has gained kinds beside its only one.
        # A generated client names its classes after `$ref`, so that may not change either.
        for keyword in sorted({*old, *new} - _NOT_CONSTRAINTS - _WITH_RULES):
            if old.get(keyword) != new.get(keyword):
                yield f"{place} had the {keyword} {old.get(keyword)}, and has {new.get(keyword)}."
        if "$ref" in old:
            if old["$ref"] == new.get("$ref") and (old["$ref"], flow) not in self._compared:
                self._compared.add((old["$ref"], flow))
                yield from self.breaks(*self.resolved(old, new), flow, _name(old))
            return
        yield from _range_breaks(old, new, flow, place)
        yield from self._kind_breaks(old, new, flow, place)
        yield from self._field_breaks(old, new, flow, place)
        for keyword, suffix in _NESTED.items():
            if keyword in old or keyword in new:
                inner = old.get(keyword, {}), new.get(keyword, {})
                yield from self.breaks(*inner, flow, place + suffix)

    def _kind_breaks(self, old: Json, new: Json, flow: Flow, place: str) -> Iterator[str]:
        for kind in old.get("oneOf", ()):
            if kind in new.get("oneOf", ()):
                yield from self.breaks(kind, kind, flow, place)
            else:
                yield f"{place} lost the kind {_name(kind)}."

    def _field_breaks(self, old: Json, new: Json, flow: Flow, place: str) -> Iterator[str]:
        old_fields, new_fields = old.get("properties", {}), new.get("properties", {})
        for name, field in old_fields.items():
            if name in new_fields:
                yield from self.breaks(field, new_fields[name], flow, f"{place}.{name}")
            else:
                yield f"{place}.{name} was removed."
        was_required, is_required = set(old.get("required", ())), set(new.get("required", ()))
        if flow is Flow.REQUEST:
            for name in sorted(is_required - was_required):
                yield f"{place}.{name} is now required."
            return
        for name in sorted((was_required - is_required) & new_fields.keys()):
            yield f"{place}.{name} may now be missing."
        if old.get("additionalProperties") is False:
            for name in sorted(new_fields.keys() - old_fields.keys()):
                yield f"{place}.{name} is new in an object that takes no other fields."


def _range_breaks(old: Json, new: Json, flow: Flow, place: str) -> Iterator[str]:
    if "enum" in old and "enum" in new:
        yield from (f"{place} lost {value}." for value in old["enum"] if value not in new["enum"])
    elif ("enum" in old) != ("enum" in new):
        yield f"{place} {'is now' if 'enum' in new else 'is no longer'} an enum."
    written, read = (old, new) if flow is Flow.REQUEST else (new, old)
    for bound, sign in (("minimum", -1), ("maximum", 1)):
        if bound in read and (bound not in written or sign * written[bound] > sign * read[bound]):
            yield f"{place} had the {bound} {old.get(bound)}, and has {new.get(bound)}."


def _without_null(schema: Json) -> tuple[Json, bool]:
    options = schema.get("anyOf", ())
    if len(options) != 2 or _NULL not in options:
        return schema, False
    outer = {keyword: value for keyword, value in schema.items() if keyword != "anyOf"}
    return outer | options[1 - options.index(_NULL)], True


def _resolved(document: Json, part: Json) -> Json:
    return reduce(getitem, part["$ref"].split("/")[1:], document) if "$ref" in part else part


def _name(schema: Json) -> str:
    return str(schema.get("$ref", schema)).rpartition("/")[2]
