"""Calls resolvers directly, since Strawberry's wrappers around one cost more than a move's rules.

graphql-core has checked and coerced the arguments by then, so all that is left is to rename them
and to build input objects. A resolver's `info` is graphql-core's, which has the same `context`.
"""

from collections.abc import Callable, Mapping
from typing import Any

from graphql import (
    GraphQLArgument,
    GraphQLField,
    GraphQLInputField,
    GraphQLInputObjectType,
    GraphQLObjectType,
    GraphQLSchema,
    MiddlewareManager,
    get_nullable_type,
    is_leaf_type,
)
from strawberry.schema.schema_converter import GraphQLCoreConverter

Resolver = Callable[..., Any]

_DECLARED = GraphQLCoreConverter.DEFINITION_BACKREF


class DirectResolvers(MiddlewareManager):
    def __init__(self, schema: GraphQLSchema) -> None:
        super().__init__()
        kinds = (kind for kind in schema.type_map.values() if isinstance(kind, GraphQLObjectType))
        self._direct = {
            field.resolve: _direct(field)
            for kind in kinds
            if kind is not schema.subscription_type
            for field in kind.fields.values()
            if _DECLARED in field.extensions and field.extensions[_DECLARED].base_resolver
        }

    def get_field_resolver(self, field_resolver: Resolver) -> Resolver:
        return self._direct.get(field_resolver, field_resolver)


def _direct(field: GraphQLField) -> Resolver:
    declared = field.extensions[_DECLARED].base_resolver
    function, in_python = declared.wrapped_func, _translator(field.args)
    source_parameter = declared.self_parameter or declared.root_parameter
    info_parameter = declared.info_parameter

    def resolve(source: object, info: object, /, **given: Any) -> Any:
        arguments = in_python(given)
        if source_parameter:
            arguments[source_parameter.name] = source
        if info_parameter:
            arguments[info_parameter.name] = info
        return function(**arguments)

    return resolve


def _translator(
    members: Mapping[str, GraphQLArgument | GraphQLInputField],
) -> Callable[[dict[str, Any]], dict[str, Any]]:
    names = {name: member.extensions[_DECLARED].python_name for name, member in members.items()}
    builders = {
        name: _builder(kind)
        for name, member in members.items()
        if not is_leaf_type(kind := get_nullable_type(member.type))
    }
    return lambda given: {
        names[name]: builders[name](value) if name in builders and value is not None else value
        for name, value in given.items()
    }


def _builder(kind: object) -> Callable[[dict[str, Any]], object]:
    if not isinstance(kind, GraphQLInputObjectType):
        raise TypeError(f"No argument has been a {kind} before. Teach this function to build one.")
    input_class, in_python = kind.extensions[_DECLARED].origin, _translator(kind.fields)
    return lambda given: input_class(**in_python(given))
