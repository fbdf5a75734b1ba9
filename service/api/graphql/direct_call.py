"""The usual request: one query or mutation, of whose result only plain data is selected.

All that the executor would work out for it on each request is worked out once.
"""

from typing import Any, NamedTuple

from graphql import (
    Undefined,
    coerce_input_value,
    get_argument_values,
    get_nullable_type,
    is_non_null_type,
    is_object_type,
    located_error,
)
from graphql.execution.get_variable_signature import (
    GraphQLVariableSignature,
    get_variable_signature,
)
from graphql.execution.values import VariableValues, VariableValueSource

from service.api.declaring import Context, Operation
from service.api.fields import operation_of
from service.api.graphql.errors import formatted
from service.api.graphql.planning import PlainRoot, PlanningExecutor
from service.api.strawberry_internals import is_awaitable


class DirectCall(NamedTuple):
    signatures: list[GraphQLVariableSignature]
    root: PlainRoot
    operation: Operation

    @classmethod
    def of(cls, executor: PlanningExecutor) -> "DirectCall | None":
        """None if the executor's operation is not of the usual kind."""
        declared = executor.operation.variable_definitions or ()
        if executor.switches or any(variable.default_value for variable in declared):
            return None
        if (root := executor.plain_root()) is None:
            return None
        operation = operation_of(root.field)
        # A list may be long, and only the executor can pause within one.
        if operation is None or not is_object_type(get_nullable_type(root.field.type)):
            return None
        signatures: Any = [get_variable_signature(executor.schema, one) for one in declared]
        return cls(signatures, root, operation)

    def coerced(self, variables: dict[str, Any]) -> VariableValues | None:
        """None if one is unfit. The executor then says why."""
        values = VariableValues({}, {})
        for signature in self.signatures:
            given = variables.get(signature.name, Undefined)
            values.sources[signature.name] = VariableValueSource(signature, given)
            if given is not Undefined or is_non_null_type(signature.type):
                value = values.coerced[signature.name] = coerce_input_value(given, signature.type)
                if value is Undefined:
                    return None
        return values

    async def view(self, values: VariableValues, context: Context) -> object:
        given = get_argument_values(self.root.field, self.root.nodes[0], values)
        view = self.operation.run(context, None, self.operation.checked(given))
        return await view if is_awaitable(view) else view

    def failure(self, error: Exception) -> dict[str, Any]:
        """The result, when there is no view."""
        key, nodes, field, _ = self.root
        data = None if is_non_null_type(field.type) else {key: None}
        return {"data": data, "errors": [formatted(located_error(error, nodes, [key]))]}
