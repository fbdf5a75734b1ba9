"""GraphQL types derived from Structs, so that each move, effect and table is defined once."""

import inspect
import types
import typing
from datetime import datetime
from enum import Enum
from typing import Annotated, Any

import msgspec
import strawberry
from strawberry.types.base import get_object_definition

from domain.game.vocabulary import type_name
from domain.values.personal_text import PersonalText
from service.api.declaring import Info, field, resolved

_SCALARS = (int, str, bool, datetime)


async def _words(root: PersonalText, info: Info) -> str | None:
    return await info.context.app.texts.words(root)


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
        else:
            _mirrors[kind] = _object_type(kind, name, description, prefix, interface)
    return _mirrors[kind]


def mirrored_name(value: object, *_: object) -> str:
    """Resolves an interface, for a Struct or for a view that wraps one."""
    return _names[type(getattr(value, "underlying", value))]


def _object_type(
    kind: type, name: str, description: str, prefix: str, interface: type | None
) -> type:
    inherited = get_object_definition(interface, strict=True).fields if interface else []
    namespace: dict[str, Any] = {"__annotations__": {}, "is_type_of": staticmethod(_always)}
    for member in msgspec.structs.fields(kind):
        if all(member.name != known.python_name for known in inherited):
            namespace["__annotations__"][member.name] = _field_type(member.type, prefix)
            namespace[member.name] = field(_description(member.type) or member.encode_name)
            namespace[member.name].graphql_name = member.encode_name
    bases = (interface,) if interface else ()
    return strawberry.type(type(name, bases, namespace), name=name, description=description)


def _always(*_: object) -> bool:
    return True


def _field_type(annotation: Any, prefix: str) -> Any:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return _field_type(arguments[0], prefix)
    if origin is tuple and arguments[1:] == (...,):
        return types.GenericAlias(list, _field_type(arguments[0], prefix))
    if (
        origin in (types.UnionType, typing.Union)
        and len(arguments) == 2
        and type(None) in arguments
    ):
        (present,) = (argument for argument in arguments if argument is not type(None))
        return _field_type(present, prefix) | None
    if annotation in _SCALARS:
        return annotation
    if isinstance(annotation, type) and issubclass(annotation, Enum | msgspec.Struct):
        return mirror(annotation, prefix)
    raise TypeError(f"{annotation!r} has no GraphQL type. See the field types in `fairtable`.")


def _description(annotation: Any) -> str | None:
    notes = (
        note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, msgspec.Meta)
    )
    found = [note.description for note in notes if note.description]
    return found[-1] if found else None
