"""An operation is declared once, by a decorator on its handler. GraphQL and REST derive from it.

The handler's docstring is the description. Its signature says the rest: a parameter with a `doc`
or an `Input` type is an argument that clients send, `root` is the object that a field belongs to,
and any other is given by its type, such as the `Caller` or a use case.
"""

import inspect
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, NamedTuple, TypedDict, Unpack, cast

import msgspec
from msgspec.structs import asdict

from domain.values import Value
from service.api.arguments import Input
from service.api.parts import Parts
from service.api.routes import Route
from service.api.strawberry_internals import to_camel_case
from service.limits import costs
from service.limits.costs import Cost
from service.players.auth.caller import Caller, Role
from service.players.auth.standing import even_if_banned

Handler = Callable[..., Any]

QUERY, MUTATION, SUBSCRIPTION = "Query", "Mutation", "Subscription"


class Context(NamedTuple):
    parts: Parts
    caller: Caller


class Argument(NamedTuple):
    name: str
    annotation: Any
    default: object = msgspec.NODEFAULT

    @property
    def required(self) -> bool:
        return self.default is msgspec.NODEFAULT

    @property
    def is_input(self) -> bool:
        return isinstance(self.annotation, type) and issubclass(self.annotation, Input)


@dataclass(frozen=True, eq=False)
class Operation:
    handler: Handler
    owner: str = ""
    """The GraphQL type that has it as a field."""
    result: Any = None
    """The type of what the handler returns, such as a view."""
    routes: tuple[Route, ...] = ()
    needs_token: bool = False
    admits_banned: bool = False
    """Whether a banned player's token will do."""
    roles: tuple[Role, ...] = ()
    """The caller needs one of these, if there are any."""
    cost: Cost = costs.FREE
    surcharges: Mapping[str, Cost] = field(default_factory=dict)
    """What it costs more when an optional argument, or field of the input, is given."""

    @property
    def name(self) -> str:
        return to_camel_case(self.handler.__name__)

    @property
    def coordinate(self) -> str:
        return f"{self.owner}.{self.name}"

    @property
    def paragraphs(self) -> list[str]:
        """The description. Its first paragraph is a summary."""
        text = inspect.cleandoc(self.handler.__doc__ or "")
        return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    @cached_property
    def arguments(self) -> tuple[Argument, ...]:
        return tuple(
            one
            for one in self._parameters
            if one.is_input or typing.get_origin(one.annotation) is Annotated
        )

    @property
    def is_personal(self) -> bool:
        """Whether it may answer two callers differently, given the same root and arguments."""
        return self.needs_token or bool(self.roles) or any(k is Caller for _, k in self._needs)

    def checked(self, given: object) -> dict[str, Any]:
        """The handler's arguments, from a mapping by their names in the API, or from attributes."""
        if not self.arguments:
            return {}
        return asdict(msgspec.convert(given, self._arguments_type, from_attributes=True))

    def run(self, context: Context, root: object, arguments: dict[str, Any]) -> Any:
        """What the handler returns, which may be awaitable. Raises unless the caller may ask."""
        parts, caller = context
        if self.roles:
            caller.require_role(*self.roles)
        elif self.admits_banned:
            caller = even_if_banned(caller)
        elif self.needs_token:
            caller.require_player()
        needs = {
            name: root if name == "root" else caller if kind is Caller else parts[kind]
            for name, kind in self._needs
        }
        return self.handler(**needs, **arguments)

    @cached_property
    def _parameters(self) -> list[Argument]:
        return [
            Argument(one.name, one.annotation, *([] if one.default is one.empty else [one.default]))
            for one in inspect.signature(self.handler, eval_str=True).parameters.values()
        ]

    @cached_property
    def _needs(self) -> list[tuple[str, Any]]:
        return [(one.name, one.annotation) for one in self._parameters if one not in self.arguments]

    @cached_property
    def _arguments_type(self) -> type[msgspec.Struct]:
        return struct_of("Arguments", self.arguments)


def struct_of(name: str, arguments: Iterable[Argument], doc: str | None = None) -> type[Value]:
    fields = [one[:2] if one.required else tuple(one) for one in arguments]
    made: Any = msgspec.defstruct(
        name, cast(Any, fields), bases=(Value,), kw_only=True, namespace={"__doc__": doc}
    )
    return cast(type[Value], made)


class _Terms(TypedDict, total=False):
    needs_token: bool
    admits_banned: bool
    roles: tuple[Role, ...]
    cost: Cost
    surcharges: Mapping[str, Cost]


_Declaring = Callable[[Handler], Operation]


def query(result: object, *routes: Route, **terms: Unpack[_Terms]) -> _Declaring:
    return field_of(QUERY, result, *routes, **(_Terms(needs_token=True) | terms))


def mutation(result: object, *routes: Route, **terms: Unpack[_Terms]) -> _Declaring:
    usual = _Terms(needs_token=True, cost=costs.COMMAND)
    return field_of(MUTATION, result, *routes, **(usual | terms))


def subscription(result: object, *routes: Route, **terms: Unpack[_Terms]) -> _Declaring:
    """The handler is a coroutine that returns a generator of views."""
    return field_of(SUBSCRIPTION, result, *routes, **(_Terms(needs_token=True) | terms))


def field_of(owner: str, result: object, *routes: Route, **terms: Unpack[_Terms]) -> _Declaring:
    """Adds a field to the GraphQL type of that name. With a route, REST serves the field there and
    leaves it out of the type's replies.
    """
    return lambda handler: Operation(handler, owner, result, routes, **terms)
