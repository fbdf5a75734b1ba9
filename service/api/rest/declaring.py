"""How an endpoint is declared: by a decorator and a signature, which OpenAPI is read from too."""

import inspect
import typing
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial
from typing import Annotated, Any, NamedTuple

import msgspec
from strawberry.utils.str_converters import to_camel_case

from domain.values import doc
from service.limits.costs import Cost

PREFIX = "/v1"

Handler = Callable[..., Awaitable[object]]

# GraphQL's range, so that a use case meets the same numbers from both.
Int = Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31 - 1)]

MatchId = Annotated[str, doc("The match's id.")]
GameId = Annotated[str, doc("The game's id.")]
PlayerId = Annotated[str, doc("The player's id.")]
AsSeat = Annotated[
    Int | None, doc("See what this seat saw. For a match that is over, or a referee.")
]
WholeTruth = Annotated[bool, doc("See every secret. For a match that is over, or a referee.")]
After = Annotated[str | None, doc("The `endCursor` of the page before.")]
First = Annotated[Int, doc("The most items to return.")]
CommandId = Annotated[
    str | None,
    doc(
        "The command's id, chosen by the client; a UUID will do. Once a command was accepted, "
        "sending it again with the same key gives the first outcome and changes nothing."
    ),
]


class Place(StrEnum):
    PATH = "path"
    QUERY = "query"
    HEADER = "header"


_HEADERS = {"command_id": "Idempotency-Key", "last_event_id": "Last-Event-ID"}
_NOT_PARAMETERS = ("app", "caller", "body")


class Parameter(NamedTuple):
    argument: str
    name: str
    place: Place
    annotation: Any
    default: object

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty


@dataclass(frozen=True)
class Endpoint:
    """`handler` takes `app`, `caller`, perhaps a `body`, and a value for each parameter.

    Its docstring is a summary line, and then a description.
    """

    method: str
    subpath: str
    counterpart: str
    """The GraphQL field that does the same, such as `Mutation.play`. The reply has its type."""
    handler: Handler
    status: int = 200
    needs_token: bool = True
    cost: Cost | None = None
    """What counts against the caller's rates, if it is more than a plain read or command."""
    location: Callable[[Any], str] | None = None
    """The path of what was created, from the handler's result."""
    event_id: Callable[[Any], str] | None = None
    """For a stream that can resume: the `id` of the event for a view."""
    document: Callable[[], dict[str, Any]] | None = None
    """For a handler that returns a `Download`, in place of a view: its JSON Schema."""

    @property
    def path(self) -> str:
        return PREFIX + self.subpath

    @property
    def name(self) -> str:
        return to_camel_case(self.handler.__name__)

    @property
    def is_stream(self) -> bool:
        return self.counterpart.startswith("Subscription.")

    @property
    def has_etag(self) -> bool:
        return self.method == "GET" and not self.is_stream and self.document is None

    @cached_property
    def body_type(self) -> type[msgspec.Struct] | None:
        return self._annotations.get("body")

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(
            Parameter(argument, *self._named(argument), self._annotations[argument], given.default)
            for argument, given in inspect.signature(self.handler).parameters.items()
            if argument not in _NOT_PARAMETERS
        )

    @cached_property
    def _annotations(self) -> dict[str, Any]:
        return typing.get_type_hints(self.handler, include_extras=True)

    def _named(self, argument: str) -> tuple[str, Place]:
        if argument in _HEADERS:
            return _HEADERS[argument], Place.HEADER
        name = to_camel_case(argument)
        return name, Place.PATH if f"{{{name}}}" in self.subpath else Place.QUERY


class Download(NamedTuple):
    """A JSON document that is served as it is."""

    file_name: str
    content: bytes


def _declare(
    method: str, subpath: str, counterpart: str, **options: Any
) -> Callable[[Handler], Endpoint]:
    return lambda handler: Endpoint(method, subpath, counterpart, handler, **options)


get = partial(_declare, "GET")
post = partial(_declare, "POST")
delete = partial(_declare, "DELETE")
