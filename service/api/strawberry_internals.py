"""All that we use of Strawberry beyond its public API. Check this module when upgrading it."""

from typing import Any

import strawberry
from graphql import GraphQLField, GraphQLSchema
from strawberry.execution.is_awaitable import optimized_is_awaitable
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types.base import get_object_definition
from strawberry.utils.str_converters import to_camel_case

__all__ = [
    "attribute_of",
    "core_schema",
    "field_names",
    "is_awaitable",
    "metadata_of",
    "to_camel_case",
]

is_awaitable: Any = optimized_is_awaitable


def core_schema(schema: strawberry.Schema) -> GraphQLSchema:
    return schema._schema


def attribute_of(field: GraphQLField) -> str | None:
    """The attribute of a view that holds the field's value. None if a resolver gives it."""
    declared = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
    return declared.python_name if declared and declared.is_basic_field else None


def metadata_of(field: GraphQLField) -> dict[Any, Any]:
    """What was given as `metadata` to `strawberry.field`."""
    declared = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
    return dict(declared.metadata) if declared else {}


def field_names(declared_type: type) -> list[str]:
    """The names of a Strawberry type's fields, as they are spelled in Python."""
    return [one.python_name for one in get_object_definition(declared_type, strict=True).fields]
