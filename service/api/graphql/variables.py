"""From a request's variables to the arguments of the fields that it selects."""

from graphql import GraphQLSchema, OperationDefinitionNode, get_argument_values, get_variable_values

from service.api.graphql.errors import RequestFailed
from service.api.plans import Data, Selected

_MOST_ERRORS = 50


class Variables:
    def __init__(
        self, schema: GraphQLSchema, definition: OperationDefinitionNode, given: Data | None
    ) -> None:
        """Raises `RequestFailed` if a variable is unfit."""
        declared = definition.variable_definitions or ()
        values = get_variable_values(schema, declared, given or {}, _MOST_ERRORS)
        if isinstance(values, list):
            raise RequestFailed(values)
        self.values = values

    def arguments(self, field: Selected) -> Data:
        given = get_argument_values(field.field, field.nodes[0], self.values)
        return given if field.operation is None else field.operation.checked(given)
