"""The formats of the log and the record, and the lowest one that can hold a value.

Format 1 is what release 1.0 reads. Three kinds of addition need format 2:

- a class, such as a command, an effect or an event, that is marked `@new_in_format_2`;
- a member of an older enum that is passed to `new_in_format_2`;
- a field of an older class whose default is `UNSET`, once it is given a value. At its default it is
  left out of the JSON, so the bytes of everything that doesn't use it stay as they were.
"""

from datetime import datetime
from enum import Enum
from functools import cache
from typing import TypeVar

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import astuple, fields

T = TypeVar("T")

FIRST_FORMAT = 1
NEWEST_FORMAT = 2

_PLAIN = frozenset((str, int, bool, type(None), datetime, UnsetType))

# Keyed by identity, because the members of two string enums can be equal.
_additions: dict[int, object] = {}


def new_in_format_2(addition: T) -> T:
    _additions[id(addition)] = addition
    return addition


def is_addition(kind_or_member: object) -> bool:
    return id(kind_or_member) in _additions


@cache
def added_fields(kind: type[Struct]) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.default is UNSET)


def format_of(value: object) -> int:
    return NEWEST_FORMAT if _holds_an_addition(value) else FIRST_FORMAT


def _holds_an_addition(value: object) -> bool:
    if isinstance(value, Struct):
        kind = type(value)
        if is_addition(kind):
            return True
        for name in added_fields(kind):
            if getattr(value, name) is not UNSET:
                return True
        value = astuple(value)
    if isinstance(value, tuple):
        for part in value:
            if type(part) not in _PLAIN and _holds_an_addition(part):
                return True
    return isinstance(value, Enum) and is_addition(value)
