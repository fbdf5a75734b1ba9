"""The GraphQL schema: every operation, and the types of every game."""

import inspect
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, cast

import strawberry
from graphql import GraphQLSchema
from strawberry.types.base import StrawberryObjectDefinition
from strawberry.types.field import StrawberryField

from domain.game.catalogue import Catalogue
from domain.match.entry import MATCH_EFFECTS
from service.api.declaring import Argument, Operation
from service.api.fields import operation_field
from service.api.mirrors import description_of, graphql_type, mirror
from service.api.operations import OPERATIONS
from service.api.shared_types import Edition, Effect, Move, Table
from service.api.strawberry_internals import core_schema


@strawberry.type(description="Reads. A failure is an error with a stable `extensions.code`.")
class Query:
    pass


@strawberry.type(
    description="Commands. One on a match takes a `commandId`, whose scope is the player and the "
    "match, or for `createMatch` the player. Reusing it with other input gives COMMAND_ID_REUSED."
)
class Mutation:
    pass


@strawberry.type(description="Live updates, over `graphql-transport-ws` or `graphql-sse`.")
class Subscription:
    pass


class _Schema(strawberry.Schema):
    def get_fields(self, type_definition: StrawberryObjectDefinition) -> list[StrawberryField]:
        return [*type_definition.fields, *_operations_of(type_definition.name)]


@cache
def strawberry_schema(catalogue: Catalogue) -> strawberry.Schema:
    schema = _Schema(Query, Mutation, Subscription, types=[*_implementations(catalogue)])
    core_schema(schema).type_map["DateTime"].description = "An RFC 3339 time, in UTC."
    return schema


def build_schema(catalogue: Catalogue) -> GraphQLSchema:
    return core_schema(strawberry_schema(catalogue))


@cache
def _operations_of(owner: str) -> list[StrawberryField]:
    return [_field_for(operation) for operation in OPERATIONS if operation.owner == owner]


def _field_for(operation: Operation) -> StrawberryField:
    arguments = [*map(_parameter, operation.arguments)]
    made: StrawberryField = operation_field(operation, graphql_type(operation.result), arguments)
    made.python_name = operation.handler.__name__
    return made


def _parameter(argument: Argument) -> inspect.Parameter:
    kind = argument.annotation
    described = strawberry.argument(
        description=inspect.getdoc(kind) if argument.is_input else description_of(kind)
    )
    return inspect.Parameter(
        argument.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if argument.required else argument.default,
        annotation=cast(Any, Annotated)[graphql_type(kind), described],
    )


def _implementations(catalogue: Catalogue) -> Iterator[Any]:
    yield from (mirror(effect, "", Effect) for effect in MATCH_EFFECTS)
    for game in catalogue.every_version:
        yield mirror(game.edition_type, game.prefix, Edition)
        yield mirror(game.table_type, game.prefix, Table)
        yield from (mirror(move, game.prefix, Move) for move in game.move_types)
        yield from (mirror(effect, game.prefix, Effect) for effect in game.effect_types)
