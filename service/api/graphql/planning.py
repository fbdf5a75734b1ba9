"""An executor that fills plain data in from a plan, which is worked out once for each operation.

Most of an answer is attributes of views and Structs, for which graphql-core's machinery costs
twenty times what reading them does. Fields with a resolver still go through it, and so does any
object in which something goes wrong, so that errors are reported exactly as it reports them.
"""

from collections.abc import Awaitable, Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from graphql import (
    FieldNode,
    GraphQLEnumType,
    GraphQLField,
    GraphQLInterfaceType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLResolveInfo,
    GraphQLScalarType,
)
from graphql.execution import Executor
from graphql.execution.collect_fields import FieldDetailsList, GroupedFieldSet, collect_fields
from graphql.pyutils import Path

from service.api.mirrors import mirrored_name
from service.api.strawberry_internals import attribute_of

Fill = Callable[[Any], Any]

_SEQUENCES = (tuple, list)
_REMEMBERED_LEAVES = 1024
MOST_KEPT_PLANS = 500
"""The limit for one operation. Each use of an interface has a 2 KB plan for each of its types."""


class _Plan(NamedTuple):
    fill: Fill
    """Gives every key in order, with None for those in `rest`."""
    rest: GroupedFieldSet


class PlainRoot(NamedTuple):
    key: str
    nodes: list[FieldNode]
    field: GraphQLField
    fill: Fill


Plans = dict[tuple[GraphQLObjectType, tuple[int, ...], tuple[object, ...]], _Plan]


class PlanningExecutor(Executor[Any]):
    plans: Plans
    switches: tuple[object, ...]
    """This request's values for the operation's `switch_names`."""

    def complete_object_value(
        self,
        return_type: GraphQLObjectType,
        field_details_list: FieldDetailsList,
        info: GraphQLResolveInfo[Any],
        path: Path,
        result: Any,
        position_context: Any,
    ) -> Any:
        fill, rest = self._plan(return_type, field_details_list)
        try:
            data = fill(result)
        except Exception:
            return super().complete_object_value(
                return_type, field_details_list, info, path, result, position_context
            )
        if not rest:
            return data
        resolved: Any = self.execute_fields(return_type, result, path, rest, None)
        return _merged(data, resolved) if self.is_awaitable(resolved) else data | resolved

    def plain_root(self) -> PlainRoot | None:
        """The operation's root field, if it has only one, and selects only plain data of it."""
        root = self.schema.get_root_type(self.operation.operation)
        assert root is not None
        arguments = (self.fragments, self.variable_values, root, self.operation, False)
        selected = collect_fields(self.schema, *arguments)[0]
        if len(selected) != 1:
            return None
        ((key, details),) = selected.items()
        field = root.fields.get(details[0].node.name.value)
        if field is None:
            return None
        fill = self._value(field.type, details)
        return (
            None
            if fill is None
            else PlainRoot(key, [detail.node for detail in details], field, fill)
        )

    def _plan(self, kind: GraphQLObjectType, details: FieldDetailsList) -> _Plan:
        key = (kind, tuple([id(detail.node) for detail in details]), self.switches)
        if key not in self.plans:
            plan = self._new_plan(kind, details)
            if len(self.plans) == MOST_KEPT_PLANS:
                self.plans = dict(self.plans)  # Further plans last only as long as this executor.
            self.plans[key] = plan
        return self.plans[key]

    def _new_plan(self, kind: GraphQLObjectType, details: FieldDetailsList) -> _Plan:
        blank: dict[str, Any] = {}
        steps: list[tuple[str, str, Fill]] = []
        rest: GroupedFieldSet = {}
        for key, group in self.collect_subfields(kind, details)[0].items():
            name = group[0].node.name.value
            blank[key] = kind.name if name == "__typename" else None
            if name == "__typename":
                continue
            field = kind.fields[name]
            # Pages and aliases multiply the work, so their objects are made one at a time.
            is_repeated = name == "nodes" or (key != name and group[0].node.selection_set)
            attribute = not is_repeated and attribute_of(field)
            if attribute and (complete := self._value(field.type, group)):
                steps.append((key, attribute, complete))
            else:
                rest[key] = group

        last_source: object = blank
        last_data = blank

        def fill(source: object) -> dict[str, Any]:
            """Fills in an object. It caches the last, since a move's subscribers share their
            objects.
            """
            nonlocal last_source, last_data
            if source is not last_source:
                if source is None:
                    raise TypeError
                data = blank.copy()
                for key, attribute, complete in steps:
                    data[key] = complete(getattr(source, attribute))
                last_source, last_data = source, data
            return last_data

        return _Plan(fill, rest)

    def _value(self, kind: GraphQLOutputType, details: FieldDetailsList) -> Fill | None:
        """A function that fills in a value of this type, or None if any part needs a resolver."""
        if isinstance(kind, GraphQLNonNull):
            return self._present(kind.of_type, details)
        present = self._present(kind, details)
        if present is None:
            return None
        return lambda value: None if value is None else present(value)

    def _present(self, kind: object, details: FieldDetailsList) -> Fill | None:
        """Like `_value`, for a type that can't be null.

        The function that it gives raises for None.
        """
        if isinstance(kind, GraphQLScalarType | GraphQLEnumType):
            return _leaf(kind)
        if isinstance(kind, GraphQLList):
            item = self._value(kind.of_type, details)
            return None if item is None else _list_of(item)
        if isinstance(kind, GraphQLObjectType):
            fill, rest = self._plan(kind, details)
            return None if rest else fill
        if isinstance(kind, GraphQLInterfaceType) and kind.resolve_type is mirrored_name:
            plans = {
                one.name: self._plan(one, details) for one in self.schema.get_possible_types(kind)
            }
            if not any(plan.rest for plan in plans.values()):
                return lambda value: plans[mirrored_name(value)].fill(value)
        return None


@cache
def _leaf(kind: GraphQLScalarType | GraphQLEnumType) -> Fill:
    """The function that serializes a scalar or enum. The usual ones run no Python code."""

    def coerce(value: object) -> Any:
        if value is None:
            raise TypeError
        return Executor.complete_leaf_value(kind, value)

    if kind.name in ("String", "ID"):
        return str.__str__  # It raises for any other type, which the executor then coerces.
    if kind.name in ("Int", "Boolean") or isinstance(kind, GraphQLEnumType):
        return lru_cache(_REMEMBERED_LEAVES, typed=True)(coerce)
    return coerce


def _list_of(item: Fill) -> Fill:
    def fill(values: object) -> list[Any]:
        if not isinstance(values, _SEQUENCES):
            raise TypeError
        return [*map(item, values)]

    return fill


async def _merged(data: dict[str, Any], resolved: Awaitable[dict[str, Any]]) -> dict[str, Any]:
    return data | await resolved
