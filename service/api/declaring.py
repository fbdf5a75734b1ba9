"""Short forms for declaring the schema, in which everything has a description."""

from collections.abc import Callable
from dataclasses import MISSING
from typing import Any, NamedTuple, TypeVar, cast

import strawberry

from service.app import App
from service.players.auth.caller import Caller

F = TypeVar("F", bound=Callable[..., Any])


class Context(NamedTuple):
    app: App
    caller: Caller


Info = strawberry.Info[Context, None]
"""A resolver may use only its `context`: see `resolving`."""


def field(description: str, default: object = MISSING) -> Any:
    return strawberry.field(description=description, default=default)


def resolved(resolver: Callable[..., Any], description: str) -> Any:
    """A field that takes arguments or waits on a store. The resolver's `root` is the view."""
    return strawberry.field(resolver=resolver, description=description)


def argument(description: str) -> Any:
    return strawberry.argument(description=description)


def root_field(returns: object, description: str) -> Callable[[F], F]:
    """A query or a mutation. `returns` is the GraphQL type, for which the resolver gives a view."""
    return cast(Callable[[F], F], strawberry.field(description=description, graphql_type=returns))


def root_stream(yields: object, description: str) -> Callable[[F], F]:
    """A subscription. Its resolver is a coroutine that returns a generator of views."""
    declare = strawberry.subscription(description=description, graphql_type=yields)
    return cast(Callable[[F], F], declare)
