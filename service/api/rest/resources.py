"""A reply is a view in the shape of its GraphQL type, with every field selected.

So a field is declared and described once, and REST can't show what GraphQL doesn't. The exception
is a field that has an endpoint of its own, because it is long, dear or takes arguments.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple, cast

from graphql import (
    GraphQLField,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLSchema,
    get_nullable_type,
)

from service.api.declaring import MUTATION, QUERY, SUBSCRIPTION, Context, Operation
from service.api.fields import operation_of
from service.api.plans import Rendering, Selected, TypeName, encode
from service.api.renderer import Renderer
from service.api.rest.endpoints import ENDPOINTS, Endpoint

TAG = "type"
"""What GraphQL calls `__typename`. Each implementation of an interface has it."""

_APART = frozenset(endpoint.operation.coordinate for endpoint in ENDPOINTS)


class Member(NamedTuple):
    name: str
    field: GraphQLField


def reply_type(schema: GraphQLSchema, endpoint: Endpoint) -> GraphQLOutputType:
    """The GraphQL type of a reply. It is never null, since REST gives a problem instead."""
    operation = endpoint.operation
    field = cast(GraphQLObjectType, schema.type_map[operation.owner]).fields[operation.name]
    return cast(GraphQLOutputType, get_nullable_type(field.type))


@cache
def members(kind: GraphQLObjectType) -> tuple[Member, ...]:
    return tuple(_members(kind))


def _members(kind: GraphQLObjectType) -> Iterator[Member]:
    for name, field in kind.fields.items():
        if f"{kind.name}.{name}" not in _APART:
            yield Member(name, field)


def renderer_for(schema: GraphQLSchema, endpoint: Endpoint, context: Context) -> Renderer:
    reply = _reply(schema, endpoint.operation)
    return Renderer(reply, context, lambda _: {}, _json, is_personal=_any_is_personal(schema))


@cache
def _reply(schema: GraphQLSchema, operation: Operation) -> Selected:
    """Operations with one result have one plan, so a mover's reply is her event's rendering."""
    first = next(one.operation for one in ENDPOINTS if one.operation.result == operation.result)
    if first is not operation:
        return _reply(schema, first)
    owner = cast(GraphQLObjectType, schema.type_map[operation.owner])
    return Selected(schema, owner, operation.name, partial(_everything, schema))


def _everything(schema: GraphQLSchema, kind: GraphQLObjectType) -> Iterator[Selected | TypeName]:
    if kind.interfaces:
        yield TypeName(TAG)
    for member in members(kind):
        yield Selected(schema, kind, member.name, partial(_everything, schema))


@cache
def _any_is_personal(schema: GraphQLSchema) -> bool:
    """Whether any field that comes with its object is worked out for the caller."""
    kinds = (kind for kind in schema.type_map.values() if isinstance(kind, GraphQLObjectType))
    below = (kind for kind in kinds if kind.name not in (QUERY, MUTATION, SUBSCRIPTION))
    operations = (operation_of(member.field) for kind in below for member in members(kind))
    return any(operation and operation.is_personal for operation in operations)


def _json(_: Selected, data: object, rendering: Rendering) -> bytes:
    if rendering.failures:
        raise rendering.failures[0].error
    return encode(data)
