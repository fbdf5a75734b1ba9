"""The REST endpoints, derived from the operations' declarations and their routes."""

import inspect
import re
import typing
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from typing import Annotated, Any, cast

import msgspec

from domain.values import Value, doc
from service.api.arguments import Filter
from service.api.declaring import SUBSCRIPTION, Argument, Operation, struct_of
from service.api.operations import OPERATIONS
from service.api.routes import PREFIX, Route
from service.api.strawberry_internals import to_camel_case
from service.limits.costs import Cost
from service.settings.limits import Limits

_PLACEHOLDER = re.compile(r"\{(\w+)(?:=(\w+))?\}")
_PAGE_ITEM = Cost(points=50)

LAST_EVENT_ID = Argument(
    "last_event_id",
    Annotated[str | None, doc("The `id` of the last event that you got. It overrides the query.")],
    None,
)
_HEADERS = {"command_id": "Idempotency-Key", LAST_EVENT_ID.name: "Last-Event-ID"}


class Place(StrEnum):
    PATH = "path"
    QUERY = "query"
    HEADER = "header"


@dataclass(frozen=True)
class Parameter:
    name: str
    place: Place
    argument: Argument

    @cached_property
    def is_list(self) -> bool:
        """Whether it may be repeated, once for each item."""
        present = typing.get_args(_required(self.argument).annotation)[0]
        return typing.get_origin(present) is tuple


@dataclass(frozen=True)
class Endpoint:
    operation: Operation
    route: Route

    @property
    def method(self) -> str:
        return self.route.method

    @property
    def path(self) -> str:
        return PREFIX + _PLACEHOLDER.sub(r"{\1}", self.route.path)

    @property
    def name(self) -> str:
        return self.route.name or self.operation.name

    @property
    def is_stream(self) -> bool:
        return self.operation.owner == SUBSCRIPTION

    @property
    def has_etag(self) -> bool:
        return self.method == "GET" and not self.is_stream and self.route.download is None

    @property
    def needs_token(self) -> bool:
        return self.route.needs_token or any(step.needs_token for step in self.steps)

    @cached_property
    def steps(self) -> tuple[Operation, ...]:
        """The operations to run. The result of one is the `root` of the next."""
        return (self.route.via, self.operation) if self.route.via else (self.operation,)

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """The endpoint's parameters: those of the path, the query and the headers,
        in that order.
        """
        found = [*filter(None, map(self._parameter, self._arguments))]
        return tuple(sorted(found, key=lambda parameter: [*Place].index(parameter.place)))

    @cached_property
    def body_type(self) -> type[Value] | None:
        """The type of the request's body, named after its input, as `PlayBody` is after
        `PlayInput`.
        """
        members = [one for one in self._arguments if self._parameter(one) is None]
        if not members:
            return None
        name, description = self.operation.name, self.operation.paragraphs[0]
        for argument in self.operation.arguments:
            if argument.is_input:
                name = argument.annotation.__name__.removesuffix("Input")
                description = inspect.getdoc(argument.annotation) or description
        return struct_of(f"{name[0].upper()}{name[1:]}Body", members, description)

    def cost(self, given: Mapping[str, Any], limits: Limits) -> Cost:
        cost = _PAGE_ITEM.times(max(min(given.get("first", 0), limits.max_page_size), 0))
        for step in self.steps:
            cost = cost.plus(step.cost)
            for argument, surcharge in step.surcharges.items():
                if given.get(argument) is not None:
                    cost = cost.plus(surcharge)
        return cost

    @cached_property
    def _arguments(self) -> list[Argument]:
        found = [one for step in reversed(self.steps) for one in _flattened(step.arguments)]
        kept = [one for one in found if one.name not in self.route.without]
        return [*kept, LAST_EVENT_ID] if self.route.resuming else kept

    def _parameter(self, argument: Argument) -> Parameter | None:
        """Where a request gives the argument, or None if it is in the body."""
        name = to_camel_case(argument.name)
        for placeholder, named in _PLACEHOLDER.findall(self.route.path):
            if argument.name == named or (not named and name == placeholder):
                return Parameter(placeholder, Place.PATH, _required(argument))
        if argument.name in _HEADERS:
            return Parameter(_HEADERS[argument.name], Place.HEADER, argument)
        return None if self.method == "POST" else Parameter(name, Place.QUERY, argument)


def arguments_for(operation: Operation, given: Mapping[str, Any]) -> dict[str, Any]:
    """The operation's own share of what a request gave, with its input object put together."""
    arguments = {}
    for name, kind, members in _shape(operation):
        if kind is not None:
            arguments[name] = kind(**{one: given[one] for one in members if one in given})
        elif name in given:
            arguments[name] = given[name]
    return arguments


@cache
def _shape(operation: Operation) -> list[tuple[str, type[Value] | None, list[str]]]:
    """Each argument's name, with its type and fields if REST takes those one by one."""
    return [
        (one.name, _input_type(one), [member.name for member in _flattened([one])])
        for one in operation.arguments
    ]


def _flattened(arguments: Iterable[Argument]) -> Iterator[Argument]:
    """The operation's arguments, with the fields of each input object in that object's place."""
    for argument in arguments:
        yield from _fields_of(kind) if (kind := _input_type(argument)) else [argument]


def _input_type(argument: Argument) -> type[Value] | None:
    """The input type of an argument whose fields REST takes one by one, if it is one."""
    if argument.is_input:
        return cast(type[Value], argument.annotation)
    optional = typing.get_args(getattr(argument.annotation, "__origin__", None))
    return next((one for one in optional if Filter in getattr(one, "__bases__", ())), None)


@cache
def _fields_of(kind: type[Value]) -> list[Argument]:
    return [Argument(one.name, one.type, one.default) for one in msgspec.structs.fields(kind)]


def _required(argument: Argument) -> Argument:
    kind, *notes = typing.get_args(argument.annotation)
    present = next((one for one in typing.get_args(kind) if one is not type(None)), kind)
    return Argument(argument.name, cast(Any, Annotated)[present, *notes])


ENDPOINTS = [Endpoint(operation, route) for operation in OPERATIONS for route in operation.routes]
