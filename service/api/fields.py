"""Short forms for the fields of Strawberry's types, each of which has a description."""

import inspect
from collections.abc import Sequence
from dataclasses import MISSING
from types import SimpleNamespace
from typing import Any, cast

import strawberry
from graphql import GraphQLField

from service.api.declaring import SUBSCRIPTION, Context, Operation
from service.api.strawberry_internals import metadata_of


def field(description: str, default: object = MISSING) -> Any:
    """A field that is read off the view's attribute of the same name."""
    return strawberry.field(description=description, default=default)


def operation_field(
    operation: Operation, result: object, arguments: Sequence[inspect.Parameter] = ()
) -> Any:
    """`result` and `arguments` have Strawberry's types. A plan calls the operation directly."""

    def resolve(root: object, info: strawberry.Info[Context, None], **given: object) -> Any:
        return operation.run(info.context, root, operation.checked(SimpleNamespace(**given)))

    *own, _ = inspect.signature(resolve).parameters.values()
    cast(Any, resolve).__signature__ = inspect.Signature([*own, *arguments])
    declare: Any = strawberry.subscription if operation.owner == SUBSCRIPTION else strawberry.field
    return declare(
        resolver=resolve,
        description=" ".join(operation.paragraphs),
        graphql_type=result,
        metadata={Operation: operation},
    )


def operation_of(field: GraphQLField) -> Operation | None:
    """None for a field that is read off an attribute."""
    return metadata_of(field).get(Operation)
