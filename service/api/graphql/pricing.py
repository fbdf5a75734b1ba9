"""What a valid operation may cost, worked out before it runs."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLField,
    GraphQLNamedType,
    GraphQLSchema,
    InlineFragmentNode,
    IntValueNode,
    OperationDefinitionNode,
    OperationType,
    SelectionSetNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    is_introspection_type,
    is_list_type,
    is_object_type,
)

from domain.values.errors import Code, Refusal
from service.api.graphql.extent import fragments_of
from service.api.graphql.page_arguments import require_sound_pages
from service.limits import costs
from service.limits.caches import Recent
from service.limits.costs import FREE, Cost
from service.settings.limits import Limits

_FIELD = Cost(points=1)
_PAGE_ITEM = Cost(points=10)
_LIST_LENGTH = 3
_EDITION_FACTOR = 10  # Its lists are whole boards and decks.
_INTROSPECTION_LENGTHS = {"types": 100, "fields": 4, "possibleTypes": 10}
_SURCHARGES = {
    "audit": costs.AUDIT,
    "record": costs.AUDIT,
    "openDispute": costs.AUDIT,
    "createGuest": costs.NEW_GUEST,
    "invitation": costs.INVITE_TRY,
    "joinMatch": costs.COMMAND.plus(costs.INVITE_TRY),
    "match": Cost(points=100),
}
_REMEMBERED_COSTS = 8

_Sizes = tuple[int | None, ...]


class Price:
    """An operation's cost, which only `first` and `version` can make depend on its variables."""

    def __init__(
        self,
        schema: GraphQLSchema,
        document: DocumentNode,
        definition: OperationDefinitionNode,
        limits: Limits,
    ) -> None:
        self._schema = schema
        self._fragments = fragments_of(document)
        self._definition = definition
        self._limits = limits
        self._known: Recent[_Sizes, Cost] = Recent(_REMEMBERED_COSTS)
        bill = self._bill({})
        self._usual, self._variables = bill.total, tuple(bill.variables)
        self._pages = bill.pages if definition.operation is OperationType.MUTATION else []

    def cost(self, variables: Mapping[str, Any] | None) -> Cost:
        """Raises TOO_LARGE if that is over the limit, and refuses a mutation's unsound page."""
        if self._pages:
            require_sound_pages(self._pages, self._definition, variables, self._limits)
        cost = self._usual
        if self._variables and variables:
            sizes = tuple(self._size(variables.get(name)) for name in self._variables)
            cost = self._known.get(sizes) or self._known.put(
                sizes, self._bill(dict(zip(self._variables, sizes, strict=True))).total
            )
        if cost.points > self._limits.max_query_cost:
            raise Refusal(
                Code.TOO_LARGE,
                f"The operation costs {cost.points}, and the limit is "
                f"{self._limits.max_query_cost}. Ask for smaller pages with `first`, or for less.",
            )
        return cost

    def _size(self, value: object) -> int | None:
        """GraphQL takes 500.0 for an Int. Whatever else this is will be refused."""
        if not isinstance(value, int | float):
            return None
        return int(min(max(value, 1), self._limits.max_page_size))

    def _bill(self, sizes: Mapping[str, int | None]) -> "_Bill":
        written = {
            node.variable.name.value: self._size(int(node.default_value.value))
            for node in self._definition.variable_definitions or ()
            if isinstance(node.default_value, IntValueNode) and len(node.default_value.value) < 12
        }
        given = {name: size for name, size in sizes.items() if size is not None}
        bill = _Bill(self._schema, self._fragments, written | given, self._limits.max_page_size)
        root = self._schema.get_root_type(self._definition.operation)
        assert root is not None
        bill.total = bill.selections(self._definition.selection_set, root)
        return bill


class _Bill:
    def __init__(
        self,
        schema: GraphQLSchema,
        fragments: Mapping[str, FragmentDefinitionNode],
        sizes: Mapping[str, int | None],
        largest_page: int,
    ) -> None:
        self.total = FREE
        self.variables: set[str] = set()
        """Those that the total depended on."""
        self.pages: list[FieldNode] = []
        """Those that were given arguments."""
        self._schema = schema
        self._fragments = fragments
        self._sizes = sizes
        self._largest_page = largest_page
        self._billed: dict[int, Cost] = {}

    def selections(self, selections: SelectionSetNode | None, parent: GraphQLNamedType) -> Cost:
        """A value has one type, so of the fragments on different types only the dearest counts."""
        if selections is None:
            return FREE
        if id(selections) not in self._billed:
            always, by_type = FREE, dict[str, Cost]()
            for node in selections.selections:
                if isinstance(node, FieldNode):
                    always = always.plus(self._field(node, parent))
                    continue
                kind, cost = self._fragment(node, parent)
                if is_object_type(kind):
                    by_type[kind.name] = by_type.get(kind.name, FREE).plus(cost)
                else:
                    always = always.plus(cost)
            dearest = reduce(Cost.at_least, by_type.values(), FREE)
            self._billed[id(selections)] = always.plus(dearest)
        return self._billed[id(selections)]

    def _fragment(self, node: Any, parent: GraphQLNamedType) -> tuple[GraphQLNamedType, Cost]:
        fragment: InlineFragmentNode | FragmentDefinitionNode = (
            self._fragments[node.name.value] if isinstance(node, FragmentSpreadNode) else node
        )
        condition = fragment.type_condition
        kind = self._schema.type_map[condition.name.value] if condition else parent
        return kind, self.selections(fragment.selection_set, kind)

    def _field(self, node: FieldNode, parent: Any) -> Cost:
        name = node.name.value
        field = self._schema.get_field(parent, name)
        assert field is not None
        below = self.selections(node.selection_set, get_named_type(field.type))
        if "first" in field.args:
            self.pages += [node] if node.arguments else []
            below = below.plus(_PAGE_ITEM).times(self._page_size(node, field))
        elif is_introspection_type(parent):
            below = below.times(_INTROSPECTION_LENGTHS.get(name, 1))
        elif get_named_type(field.type).name == "Edition":
            below = below.times(_EDITION_FACTOR)
        elif is_list_type(get_nullable_type(field.type)) and name != "nodes":
            below = below.times(_LIST_LENGTH)
        return below.plus(_FIELD).plus(self._surcharge(node, parent))

    def _surcharge(self, node: FieldNode, parent: GraphQLNamedType) -> Cost:
        name = node.name.value
        if parent is self._schema.mutation_type:
            return _SURCHARGES.get(name, costs.COMMAND)
        if parent is not self._schema.query_type and parent.name != "Match":
            return FREE
        if self._number(node, "version") is not None:
            return _SURCHARGES.get(name, FREE).plus(costs.EARLIER_VERSION)
        return _SURCHARGES.get(name, FREE)

    def _page_size(self, node: FieldNode, field: GraphQLField) -> int:
        size = self._number(node, "first")
        if size is None:
            size = field.args["first"].default_value
        return (
            min(max(size, 1), self._largest_page) if isinstance(size, int) else self._largest_page
        )

    def _number(self, node: FieldNode, argument: str) -> int | None:
        value = next(
            (one.value for one in node.arguments or () if one.name.value == argument), None
        )
        if isinstance(value, VariableNode):
            self.variables.add(value.name.value)
            return self._sizes.get(value.name.value)
        return int(value.value) if isinstance(value, IntValueNode) else None
