"""A reply is a view in the shape of its GraphQL type, with every field selected.

So a field is declared and described once, and REST can't show what GraphQL doesn't. The exception
is a field that has an endpoint of its own, because it is long, dear or takes arguments.
"""

from collections.abc import Iterator
from functools import cache
from inspect import isawaitable
from typing import Any, NamedTuple, cast

import msgspec
from graphql import (
    GraphQLField,
    GraphQLInterfaceType,
    GraphQLList,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLSchema,
    get_nullable_type,
)

from service.api.declaring import Context, Operation
from service.api.fields import operation_of
from service.api.mirrors import mirrored_name
from service.api.rest.endpoints import ENDPOINTS, Endpoint
from service.api.strawberry_internals import attribute_of
from service.limits import costs
from service.limits.pacing import current_work, each_of, pause_if_due
from service.views.lists import ListedMatches

TAG = "type"
"""What GraphQL calls `__typename`. Each implementation of an interface has it."""

_FIELDS_AT_ONCE = 16
_APART = frozenset(endpoint.operation.coordinate for endpoint in ENDPOINTS)


class Member(NamedTuple):
    name: str
    field: GraphQLField
    source: str | Operation
    """The view's attribute that holds the value, or the operation that fetches it."""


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
            yield Member(name, field, operation_of(field) or cast(str, attribute_of(field)))


class Rendering:
    """One reply. The fields that wait on a store are fetched together, level by level."""

    def __init__(self, schema: GraphQLSchema, context: Context) -> None:
        self._context = context
        self._schema = schema
        self._unresolved: list[tuple[dict[str, object], Member, object]] = []

    async def json(self, kind: GraphQLOutputType, view: object) -> bytes:
        plain = self._plain(kind, view)
        while self._unresolved:
            batch, self._unresolved = self._unresolved, []
            await each_of(batch, lambda gap: self._resolve(*gap), _FIELDS_AT_ONCE)
        return msgspec.json.encode(plain)

    async def _resolve(self, holder: dict[str, object], member: Member, view: object) -> None:
        if not isinstance(member.source, Operation):
            holder[member.name] = await self._nodes(member, getattr(view, member.source))
            return
        current_work().answering_points += costs.FETCHED_FIELD.points
        value = member.source.run(self._context, view, {})
        value = await value if isawaitable(value) else value
        holder[member.name] = self._plain(member.field.type, value)

    async def _nodes(self, member: Member, nodes: list[object]) -> list[object]:
        """The items of a page are made one by one, so that the work can pause between them."""
        kind, plain = cast(Any, get_nullable_type(member.field.type)).of_type, []
        for node in await nodes.folded() if isinstance(nodes, ListedMatches) else nodes:
            await pause_if_due()
            plain.append(self._plain(kind, node))
        return plain

    def _plain(self, kind: Any, value: Any) -> object:
        if value is None:
            return None
        kind = get_nullable_type(kind)
        if isinstance(kind, GraphQLList):
            return [self._plain(kind.of_type, item) for item in value]
        if isinstance(kind, GraphQLInterfaceType):
            kind = self._schema.type_map[mirrored_name(value)]
        if isinstance(kind, GraphQLObjectType):
            return self._object(kind, value)
        return kind.coerce_output_value(value)

    def _object(self, kind: GraphQLObjectType, view: object) -> dict[str, object]:
        plain: dict[str, object] = {TAG: kind.name} if kind.interfaces else {}
        for member in members(kind):
            if isinstance(member.source, Operation) or member.name == "nodes":
                plain[member.name] = None
                self._unresolved.append((plain, member, view))
            else:
                plain[member.name] = self._plain(member.field.type, getattr(view, member.source))
        return plain
