"""Calls operations directly: Strawberry's wrappers around one cost more than a move's rules."""

from collections.abc import Callable
from inspect import iscoroutinefunction
from typing import Any, NamedTuple

from graphql import GraphQLObjectType, GraphQLResolveInfo, GraphQLSchema, MiddlewareManager

from service.api.declaring import Context, Operation
from service.api.fields import operation_of
from service.api.strawberry_internals import is_awaitable
from service.limits import costs
from service.limits.pacing import current_work

Resolver = Callable[..., Any]


class Answered(NamedTuple):
    """As a root value: the one root field has been run already, and this was its result."""

    view: object


class DirectResolvers(MiddlewareManager):
    def __init__(self, schema: GraphQLSchema) -> None:
        super().__init__()
        kinds = (kind for kind in schema.type_map.values() if isinstance(kind, GraphQLObjectType))
        self._direct = {
            field.resolve: _direct(operation)
            for kind in kinds
            if kind is not schema.subscription_type
            for field in kind.fields.values()
            if (operation := operation_of(field))
        }

    def get_field_resolver(self, field_resolver: Resolver) -> Resolver:
        return self._direct.get(field_resolver, field_resolver)


def _direct(operation: Operation) -> Resolver:
    def resolve(source: object, info: GraphQLResolveInfo[Context], /, **given: object) -> Any:
        if isinstance(source, Answered):
            return source.view
        return operation.run(info.context, source, operation.checked(given))

    async def resolve_in_turn(*arguments: Any, **given: object) -> Any:
        work = current_work()
        work.answering_points += costs.FETCHED_FIELD.points
        async with work.places:
            await work.wait_for_time()
            view = resolve(*arguments, **given)
            return await view if is_awaitable(view) else view

    return resolve_in_turn if iscoroutinefunction(operation.handler) else resolve
