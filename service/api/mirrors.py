"""GraphQL types derived from views and Structs, so that each field is declared once."""

import inspect
import types
import typing
from collections.abc import Callable, Iterator, Sequence
from dataclasses import MISSING
from datetime import datetime
from enum import Enum
from functools import reduce
from operator import or_
from typing import Annotated, Any

import msgspec
import strawberry
from strawberry.scalars import JSON

from domain.game.vocabulary import type_name
from domain.values.personal_text import PersonalText
from domain.values.shown import IS_ID, IS_JSON
from service.api.arguments import Input
from service.api.declaring import Operation
from service.api.fields import field, operation_field
from service.api.strawberry_internals import field_names
from service.players.texts import Texts
from service.views.later import Later

_SCALARS = (int, float, str, bool, datetime)
_UNIONS = (types.UnionType, typing.Union)


async def _words(root: PersonalText, texts: Texts) -> str | None:
    """The words; null if they are erased or not yours to read."""
    return await texts.words(root)


@strawberry.type(name="PersonalText", description=PersonalText.__doc__)
class _PersonalText:
    text: str | None = operation_field(Operation(_words), str | None)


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


def stand_for(kind: type, declared: type) -> None:
    """Names the GraphQL type for a class whose own members don't declare it."""
    _mirrors[kind] = declared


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


def _view_type(view: type) -> type:
    namespace: dict[str, Any] = {"__annotations__": {}}
    for name, annotation, made in _shown(view):
        namespace["__annotations__"][name], namespace[name] = graphql_type(annotation), made
    name = getattr(view, "api_name", view.__name__.removesuffix("View"))
    return strawberry.type(type(name, (), namespace), description=_description(view))


def _shown(view: type) -> Iterator[tuple[str, Any, Any]]:
    """The name, the annotation and the Strawberry field of each member that a view shows."""
    for name, annotation in typing.get_type_hints(view, include_extras=True).items():
        member = getattr(view, name, None)
        own = _description(member) if isinstance(member, property) else None
        if description := description_of(annotation) or own:
            yield name, annotation, field(description)
    for owner in reversed(view.__mro__):
        for name, member in vars(owner).items():
            getter = getattr(member, "fget", None) or getattr(member, "func", member)
            if getattr(getter, "is_shown", False):
                result = _awaited(typing.get_type_hints(getter, include_extras=True)["return"])
                if getter is member:
                    yield name, result, operation_field(_calling(getter), graphql_type(result))
                else:
                    yield name, result, field(_description(getter))


def _calling(method: Callable[[Any], Any]) -> Operation:
    def at_once(root: object) -> Any:
        return method(root)

    async def awaiting(root: object) -> Any:
        return await method(root)

    handler = awaiting if inspect.iscoroutinefunction(method) else at_once
    handler.__doc__ = method.__doc__
    return Operation(handler)


def _awaited(annotation: Any) -> Any:
    """The type of a value that may come `Later`."""
    if typing.get_origin(annotation) is Later:
        return typing.get_args(annotation)[0]
    if typing.get_origin(annotation) in _UNIONS:
        return reduce(or_, map(_awaited, typing.get_args(annotation)))
    return annotation


def _description(member: object) -> str:
    return " ".join((member.__doc__ or "").split())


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
    if origin in _mirrors:
        return _mirrors[origin][graphql_type(arguments[0], prefix)]
    if origin in (list, Sequence) or (origin is tuple and arguments[1:] == (...,)):
        return types.GenericAlias(list, graphql_type(arguments[0], prefix))
    if origin in _UNIONS and len(arguments) == 2 and type(None) in arguments:
        (present,) = (argument for argument in arguments if argument is not type(None))
        return graphql_type(present, prefix) | None
    if annotation in _SCALARS:
        return annotation
    if isinstance(annotation, type) and issubclass(annotation, Enum | msgspec.Struct):
        return mirror(annotation, prefix)
    if annotation not in _mirrors and isinstance(annotation, type) and any(_shown(annotation)):
        _mirrors[annotation] = _view_type(annotation)
    if annotation in _mirrors:
        return _mirrors[annotation]
    raise TypeError(f"{annotation!r} has no GraphQL type. See the field types in `fairtable`.")


def description_of(annotation: Any) -> str | None:
    notes = (
        note for note in getattr(annotation, "__metadata__", ()) if isinstance(note, msgspec.Meta)
    )
    found = [note.description for note in notes if note.description]
    return found[-1] if found else None
