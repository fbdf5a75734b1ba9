"""GraphQL types derived from Structs, so that each move, effect and table is defined once."""

import inspect
import types
import typing
from dataclasses import MISSING
from datetime import datetime
from enum import Enum
from typing import Annotated, Any

import msgspec
import strawberry
from strawberry.scalars import JSON

from domain.game.vocabulary import type_name
from domain.values.personal_text import PersonalText
from service.api.arguments import IS_ID, IS_JSON, Input
from service.api.fields import field, resolved
from service.api.strawberry_internals import field_names
from service.players.texts import Texts

_SCALARS = (int, str, bool, datetime)


async def _words(root: PersonalText, texts: Texts) -> str | None:
    return await texts.words(root)


@strawberry.type(name="PersonalText", description=PersonalText.__doc__)
class _PersonalText:
    text: str | None = resolved(_words, "The words; null if they are erased or not yours to read.")


_mirrors: dict[type, Any] = {PersonalText: _PersonalText}
_names: dict[type, str] = {}


def mirror(kind: type, prefix: str = "", interface: type | None = None) -> Any:
    """The GraphQL type for a Struct or an enum. The first game to use a class names it."""
    if kind not in _mirrors:
        name = _names[kind] = type_name(prefix, kind.__name__)
        description = inspect.cleandoc(kind.__doc__ or name)
        if issubclass(kind, Enum):
            _mirrors[kind] = strawberry.enum(kind, name=name, description=description)
        elif issubclass(kind, Input):
            _mirrors[kind] = _input_type(kind, description)
        else:
            _mirrors[kind] = _object_type(kind, name, description, prefix, interface)
    return _mirrors[kind]


def mirrored_name(value: object, *_: object) -> str:
    """Resolves an interface, for a Struct or for a view that wraps one."""
    return _names[type(getattr(value, "underlying", value))]


def _object_type(
    kind: type, name: str, description: str, prefix: str, interface: type | None
) -> type:
    inherited = field_names(interface) if interface else []
    namespace: dict[str, Any] = {"__annotations__": {}, "is_type_of": staticmethod(_always)}
    for member in msgspec.structs.fields(kind):
        # A field that can be UNSET has no GraphQL type. Declare it with `field_of`.
        if member.name not in inherited and member.default is not msgspec.UNSET:
            namespace["__annotations__"][member.name] = graphql_type(member.type, prefix)
            namespace[member.name] = field(description_of(member.type) or member.encode_name)
            namespace[member.name].graphql_name = member.encode_name
    bases = (interface,) if interface else ()
    return strawberry.type(type(name, bases, namespace), name=name, description=description)


def _input_type(kind: type[Input], description: str) -> type:
    namespace: dict[str, Any] = {"__annotations__": {}}
    for member in msgspec.structs.fields(kind):
        default = MISSING if member.required else member.default
        namespace["__annotations__"][member.name] = graphql_type(member.type)
        namespace[member.name] = field(description_of(member.type) or member.encode_name, default)
    return strawberry.input(type(kind.__name__, (), namespace), description=description)


def _always(*_: object) -> bool:
    return True


def graphql_type(annotation: Any, prefix: str = "") -> Any:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated and IS_JSON in arguments:
        return JSON | None
    if origin is Annotated:
        return strawberry.ID if IS_ID in arguments else graphql_type(arguments[0], prefix)
    if origin is tuple and arguments[1:] == (...,):
        return types.GenericAlias(list, graphql_type(arguments[0], prefix))
    if (
        origin in (types.UnionType, typing.Union)
        and len(arguments) == 2
        and type(None) in arguments
    ):
        (present,) = (argument for argument in arguments if argument is not type(None))
        return graphql_type(present, prefix) | None
    if annotation in _SCALARS:
        return annotation
    if isinstance(annotation, type) and issubclass(annotation, Enum | msgspec.Struct):
        return mirror(annotation, prefix)
    raise TypeError(f"{annotation!r} has no GraphQL type. See the field types in `fairtable`.")


def description_of(annotation: Any) -> str | None:
    notes = (
        note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, msgspec.Meta)
    )
    found = [note.description for note in notes if note.description]
    return found[-1] if found else None
