"""The usual request: one query or mutation, whose arguments are variables and whose selection is
plain data. All that the executor would work out for it on each request is worked out once.
"""

from typing import Any, NamedTuple

from graphql import (
    NonNullTypeNode,
    VariableNode,
    get_nullable_type,
    is_non_null_type,
    is_object_type,
    located_error,
)
from msgspec import ValidationError

from service.api.declaring import Operation
from service.api.fields import operation_of
from service.api.graphql.errors import formatted
from service.api.graphql.planning import PlainRoot, PlanningExecutor


class DirectCall(NamedTuple):
    root: PlainRoot
    operation: Operation
    variable_names: dict[str, str]
    """For each argument that the document gives."""
    required: list[str]
    """The variables that it declares as never null."""

    @classmethod
    def of(cls, executor: PlanningExecutor) -> "DirectCall | None":
        """Prepares an operation to be called without the executor, or gives None if it can't be."""
        declared = executor.operation.variable_definitions or ()
        if executor.switches or any(variable.default_value for variable in declared):
            return None
        if (root := executor.plain_root()) is None:
            return None
        operation, given = operation_of(root.field), root.nodes[0].arguments or ()
        names = {
            one.name.value: one.value.name.value
            for one in given
            if isinstance(one.value, VariableNode)
        }
        # A list may be long, and only the executor can pause within one.
        is_one_object = is_object_type(get_nullable_type(root.field.type))
        # A variable of a field that a directive has left out must be checked all the same.
        are_all_variables = len(given) == len(names) and len({*names.values()}) == len(declared)
        if operation is None or not is_one_object or not are_all_variables:
            return None
        required = [v.variable.name.value for v in declared if isinstance(v.type, NonNullTypeNode)]
        return cls(root, operation, names, required)

    def arguments(self, variables: dict[str, Any]) -> dict[str, Any] | None:
        """The handler's arguments, or None if they need GraphQL's own coercion or
        error messages.
        """
        if None in map(variables.get, self.required):
            return None
        given = {
            argument: variables[name]
            for argument, name in self.variable_names.items()
            if name in variables
        }
        try:
            return self.operation.checked(given)
        except ValidationError:
            return None

    def failure(self, error: Exception) -> dict[str, Any]:
        """The GraphQL response for an error that the operation raised."""
        key, nodes, field, _ = self.root
        data = None if is_non_null_type(field.type) else {key: None}
        return {"data": data, "errors": [formatted(located_error(error, nodes, [key]))]}
