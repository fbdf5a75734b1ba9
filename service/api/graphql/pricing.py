"""What a valid operation may cost, worked out before it runs."""

from collections.abc import Mapping
from functools import reduce
from typing import Any

from cachetools import LRUCache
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
    NullValueNode,
    OperationDefinitionNode,
    OperationType,
    SelectionSetNode,
    ValueNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    is_introspection_type,
    is_list_type,
    is_object_type,
)

from domain.values.errors import Code, Refusal
from service.api.fields import operation_of
from service.api.graphql.extent import fragments_of
from service.api.graphql.page_arguments import require_sound_pages
from service.api.strawberry_internals import to_camel_case
from service.limits.costs import FREE, Cost
from service.settings.limits import Limits

_FIELD = Cost(points=1)
_PAGE_ITEM = Cost(points=10)
_LIST_LENGTH = 3
_EDITION_FACTOR = 10  # Its lists are whole boards and decks.
_INTROSPECTION_LENGTHS = {"types": 100, "fields": 4, "possibleTypes": 10}
_REMEMBERED_COSTS = 8

_Sizes = tuple[int | None, ...]
_Place = tuple[str, ...]
"""A variable's name, and then the names of fields within it."""


class Price:
    """An operation's cost. It depends on its variables only through page sizes and surcharges."""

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
        self._known: LRUCache[_Sizes, Cost] = LRUCache(_REMEMBERED_COSTS)
        bill = self._bill({})
        self._usual, self._places = bill.total, tuple(bill.places)
        self._pages = bill.pages if definition.operation is OperationType.MUTATION else []

    def cost(self, variables: Mapping[str, Any] | None) -> Cost:
        """Raises TOO_LARGE if that is over the limit, and refuses a mutation's unsound page."""
        if self._pages:
            require_sound_pages(self._pages, self._definition, variables, self._limits)
        cost = self._usual
        if self._places:
            sizes = tuple(self._size(variables or {}, place) for place in self._places)
            if sizes not in self._known:
                self._known[sizes] = self._bill(dict(zip(self._places, sizes, strict=True))).total
            cost = self._known[sizes]
        if cost.points > self._limits.max_query_cost:
            raise Refusal(
                Code.TOO_LARGE,
                f"The operation costs {cost.points}, and the limit is "
                f"{self._limits.max_query_cost}. Ask for smaller pages with `first`, or for less.",
            )
        return cost

    def _size(self, variables: Mapping[str, Any], place: _Place) -> int | None:
        """Like `_written_size`, for a variable. GraphQL takes 500.0 for an Int."""
        if place[0] not in variables:
            return self._default_size(place)
        value: Any = variables
        for name in place:
            value = value.get(name) if isinstance(value, Mapping) else None
        if not isinstance(value, int | float):
            return None if value is None else 1
        return int(min(max(value, 1), self._limits.max_page_size))

    def _default_size(self, place: _Place) -> int | None:
        declared = self._definition.variable_definitions or ()
        value: Any = next(v.default_value for v in declared if v.variable.name.value == place[0])
        for name in place[1:]:
            members = getattr(value, "fields", None) or ()
            value = next((one.value for one in members if one.name.value == name), None)
        return _written_size(value)

    def _bill(self, sizes: Mapping[_Place, int | None]) -> "_Bill":
        bill = _Bill(self._schema, self._fragments, sizes, self._limits.max_page_size)
        root = self._schema.get_root_type(self._definition.operation)
        assert root is not None
        bill.total = bill.selections(self._definition.selection_set, root)
        return bill


class _Bill:
    def __init__(
        self,
        schema: GraphQLSchema,
        fragments: Mapping[str, FragmentDefinitionNode],
        sizes: Mapping[_Place, int | None],
        largest_page: int,
    ) -> None:
        self.total = FREE
        self.places: set[_Place] = set()
        """The parts of the variables that the total depended on."""
        self.pages: list[FieldNode] = []
        """The pages that were given arguments."""
        self._schema = schema
        self._fragments = fragments
        self._sizes = sizes
        self._largest_page = largest_page
        self._billed: dict[int, Cost] = {}

    def selections(self, selections: SelectionSetNode | None, parent: GraphQLNamedType) -> Cost:
        """The cost of a selection. Of the fragments on different types, only the dearest counts."""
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
        return below.plus(_FIELD).plus(self._operation(node, field))

    def _operation(self, node: FieldNode, field: GraphQLField) -> Cost:
        operation = operation_of(field)
        if operation is None:
            return FREE
        cost = operation.cost
        for argument, surcharge in operation.surcharges.items():
            name = to_camel_case(argument)
            if self._number(node, *([name] if name in field.args else ["input", name])) is not None:
                cost = cost.plus(surcharge)
        return cost

    def _page_size(self, node: FieldNode, field: GraphQLField) -> int:
        size = self._number(node, "first")
        if size is None:
            size = field.args["first"].default_value
        return (
            min(max(size, 1), self._largest_page) if isinstance(size, int) else self._largest_page
        )

    def _number(self, node: FieldNode, *path: str) -> int | None:
        """The size of an argument, or of a field within it. None if it is not given."""
        value: Any = node
        for depth, name in enumerate(path, 1):
            members = value.arguments if value is node else getattr(value, "fields", None)
            value = next((one.value for one in members or () if one.name.value == name), None)
            if isinstance(value, VariableNode):
                place = (value.name.value, *path[depth:])
                self.places.add(place)
                return self._sizes.get(place)
        return _written_size(value)


def _written_size(value: ValueNode | None) -> int | None:
    """The size of an argument written in the document. Anything but a small number counts as 1."""
    if value is None or isinstance(value, NullValueNode):
        return None
    return int(value.value) if isinstance(value, IntValueNode) and len(value.value) < 12 else 1
