"""The plans for a GraphQL operation."""

from collections.abc import Iterator
from functools import partial

from graphql import (
    DocumentNode,
    GraphQLObjectType,
    GraphQLSchema,
    OperationDefinitionNode,
    OperationType,
)
from graphql.execution.collect_fields import (
    FieldDetailsList,
    FragmentDetails,
    GroupedFieldSet,
    collect_fields,
    collect_subfields,
)
from graphql.execution.values import VariableValues

from service.api.graphql.extent import fragments_of
from service.api.graphql.variables import DeclaredVariables, Variables
from service.api.plans import Plan, Selected, TypeName

MOST_KEPT_FIELDS = 2000
"""For one operation. Aliases and interfaces multiply its planned fields, at 1.5 KB each."""


class Planner:
    """Plans each selection when an answer first reaches it, and keeps the plans."""

    def __init__(
        self,
        schema: GraphQLSchema,
        document: DocumentNode,
        definition: OperationDefinitionNode,
        switch_names: tuple[str, ...],
    ) -> None:
        """`switch_names` are the variables of `@skip` and `@include`."""
        self.schema = schema
        self.definition = definition
        self.variables = DeclaredVariables(schema, definition)
        self.kept_fields = 0
        self._fragments = {
            name: FragmentDetails(node, None) for name, node in fragments_of(document).items()
        }
        self._switch_names = switch_names
        self._roots: dict[tuple[object, ...], list[Plan]] = {}

    def stages(self, variables: Variables) -> list[Plan]:
        """The root fields. A mutation has a stage for each, since they run one after another."""
        switches = tuple([variables.values.coerced.get(name) for name in self._switch_names])
        if (root := self._roots.get(switches)) is None:
            values = VariableValues({}, dict(zip(self._switch_names, switches, strict=True)))
            root = self._roots[switches] = self._new_root(values)
        return root

    def _new_root(self, switches: VariableValues) -> list[Plan]:
        schema, definition = self.schema, self.definition
        kind = schema.get_root_type(definition.operation)
        assert kind is not None
        groups = collect_fields(schema, self._fragments, switches, kind, definition)[0]
        fields = [*self._selected(kind, groups, switches)]
        is_serial = definition.operation is OperationType.MUTATION
        stages = [[field] for field in fields] if is_serial else [fields]
        return [Plan(kind, stage) for stage in stages]

    def _below(
        self, details: FieldDetailsList, switches: VariableValues, kind: GraphQLObjectType
    ) -> Iterator[Selected | TypeName]:
        arguments = (self._fragments, switches, self.definition, kind, details)
        return self._selected(kind, collect_subfields(self.schema, *arguments)[0], switches)

    def _selected(
        self, kind: GraphQLObjectType, groups: GroupedFieldSet, switches: VariableValues
    ) -> Iterator[Selected | TypeName]:
        self.kept_fields += len(groups) + 1
        if (
            self.kept_fields > MOST_KEPT_FIELDS
        ):  # The plans then last only as long as their answers.
            self.kept_fields, self._roots = 0, {}
        for key, details in groups.items():
            nodes = [detail.node for detail in details]
            if (name := nodes[0].name.value) == "__typename":
                yield TypeName(key)
            else:
                below = partial(self._below, details, switches)
                yield Selected(self.schema, kind, name, below, key, nodes)
