"""From a request's variables to the arguments of the fields that it selects."""

from functools import cached_property
from typing import Any, NamedTuple

from graphql import (
    GraphQLSchema,
    NonNullTypeNode,
    OperationDefinitionNode,
    VariableNode,
    get_argument_values,
    get_variable_values,
)
from graphql.execution.values import VariableValues
from msgspec import ValidationError

from service.api.graphql.errors import RequestFailed
from service.api.plans import Data, Selected

_MOST_ERRORS = 50


class DirectArguments(NamedTuple):
    """The usual request passes its variables straight to its one root field. msgspec then checks
    them against the handler's signature, many times sooner than graphql-core would.
    """

    field: Selected
    variable_names: dict[str, str]
    """For each argument that the document gives."""
    required: list[str]
    """The variables that it declares as never null."""

    @classmethod
    def of(cls, field: Selected, definition: OperationDefinitionNode) -> "DirectArguments | None":
        declared, given = definition.variable_definitions or (), field.nodes[0].arguments or ()
        names = {
            one.name.value: one.value.name.value
            for one in given
            if isinstance(one.value, VariableNode)
        }
        # A variable that is used elsewhere, or in a field that is skipped, must be checked too.
        are_all_variables = len(given) == len(names) and len({*names.values()}) == len(declared)
        has_defaults = any(variable.default_value for variable in declared)
        if field.operation is None or has_defaults or not are_all_variables:
            return None
        required = [v.variable.name.value for v in declared if isinstance(v.type, NonNullTypeNode)]
        return cls(field, names, required)

    def checked(self, variables: Data) -> Data | None:
        """The handler's arguments, or None if they need GraphQL's coercion or its messages."""
        if self.field.operation is None or None in map(variables.get, self.required):
            return None
        given = {
            argument: variables[name]
            for argument, name in self.variable_names.items()
            if name in variables
        }
        try:
            return self.field.operation.checked(given)
        except ValidationError:
            return None


class Variables:
    def __init__(
        self, schema: GraphQLSchema, definition: OperationDefinitionNode, given: Data | None
    ) -> None:
        self._schema = schema
        self._definition = definition
        self._given = given or {}
        self._direct: tuple[Selected | None, Data] = None, {}

    @cached_property
    def values(self) -> VariableValues:
        """Raises `RequestFailed` if a variable is unfit."""
        declared = self._definition.variable_definitions or ()
        values = get_variable_values(self._schema, declared, self._given, _MOST_ERRORS)
        if isinstance(values, list):
            raise RequestFailed(values)
        return values

    def check(self, direct: DirectArguments | None) -> Any:
        """Raises `RequestFailed` if a variable is unfit."""
        if direct is None or (arguments := direct.checked(self._given)) is None:
            return self.values
        self._direct = direct.field, arguments
        return None

    def arguments(self, field: Selected) -> Data:
        if field is self._direct[0]:
            return self._direct[1]
        given = get_argument_values(field.field, field.nodes[0], self.values)
        return given if field.operation is None else field.operation.checked(given)
