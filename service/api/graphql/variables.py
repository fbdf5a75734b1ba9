"""From a request's variables to the arguments of the fields that it selects."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, cast

from graphql import (
    GraphQLInputObjectType,
    GraphQLSchema,
    OperationDefinitionNode,
    Undefined,
    coerce_input_value,
    get_argument_values,
    get_nullable_type,
    get_variable_values,
    is_enum_type,
    is_non_null_type,
    is_required_input_field,
    is_scalar_type,
    is_specified_scalar_type,
)
from graphql.execution.get_variable_signature import get_variable_signature
from graphql.execution.values import VariableValues, VariableValueSource
from graphql.utilities.coerce_input_value import coerce_default_value

from service.api.graphql.errors import RequestFailed
from service.api.plans import Data, Selected

_MOST_ERRORS = 50

_Coerce = Callable[[Any], Any]
"""Gives a value as graphql-core would coerce it, and raises if it is unfit."""


class Variables:
    def __init__(self, values: VariableValues) -> None:
        self.values = values

    def arguments(self, field: Selected) -> Data:
        given = get_argument_values(field.field, field.nodes[0], self.values)
        return given if field.operation is None else field.operation.checked(given)


class DeclaredVariables:
    """A valid operation's variables. Their types are looked into once, and not for each request."""

    def __init__(self, schema: GraphQLSchema, definition: OperationDefinitionNode) -> None:
        nodes = definition.variable_definitions or ()
        signatures = (cast(Any, get_variable_signature(schema, node)) for node in nodes)
        self._each = [(one, is_non_null_type(one.type), _coercer(one.type)) for one in signatures]
        self._errors_in = partial(get_variable_values, schema, nodes, max_errors=_MOST_ERRORS)

    def read(self, given: Data | None) -> Variables:
        """Raises `RequestFailed`, in graphql-core's words, if a variable is unfit."""
        given, sources, coerced = given or {}, {}, {}
        try:
            for signature, is_required, coerce in self._each:
                value = given.get(name := signature.name, Undefined)
                sources[name] = VariableValueSource(signature, value)
                if value is Undefined and signature.default is not None:
                    coerced[name] = coerce_default_value(signature)
                elif value is not Undefined or is_required:
                    coerced[name] = None if value is None and not is_required else coerce(value)
        except Exception:
            raise RequestFailed(cast(Any, self._errors_in(given))) from None
        return Variables(VariableValues(sources, coerced))


def _coercer(declared: Any) -> _Coerce:
    """For a value that may not be null."""
    kind = get_nullable_type(declared)
    if isinstance(kind, GraphQLInputObjectType):
        return _object_coercer(kind)
    if is_enum_type(kind) or (is_scalar_type(kind) and is_specified_scalar_type(kind)):
        return cast(_Coerce, kind.coerce_input_value)

    def coerce(value: object) -> object:
        if (coerced := coerce_input_value(value, declared)) is Undefined:
            raise ValueError
        return coerced

    return coerce


@cache
def _object_coercer(kind: GraphQLInputObjectType) -> _Coerce:
    assert not kind.is_one_of and not any(field.out_name for field in kind.fields.values())
    fields = kind.fields.items()
    coercers = {name: _coercer(field.type) for name, field in fields}
    required = {name for name, field in fields if is_required_input_field(field)}
    nullable = {name for name, field in fields if not is_non_null_type(field.type)}
    defaults = {name: coerce_default_value(field) for name, field in fields}
    defaults = {name: value for name, value in defaults.items() if value is not Undefined}

    def coerce(given: Data) -> Data:
        if not required <= given.keys():
            raise ValueError
        return defaults | {
            name: None if value is None and name in nullable else coercers[name](value)
            for name, value in given.items()
        }

    return coerce
