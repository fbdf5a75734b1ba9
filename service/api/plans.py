"""Plans, which turn views into JSON data for GraphQL and REST alike.

A plan is worked out once for each selection, and fills in an object without awaiting. A value that
is not at hand leaves a gap, which `Rendering.settle` fills. A field that fails leaves a `Failure`.
"""

from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property, partial
from inspect import iscoroutinefunction
from types import SimpleNamespace
from typing import Any, NamedTuple

import msgspec
from graphql import (
    FieldNode,
    GraphQLField,
    GraphQLList,
    GraphQLObjectType,
    GraphQLSchema,
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_non_null_type,
)
from graphql.pyutils import is_iterable

from service.api.declaring import Context
from service.api.fields import operation_of
from service.api.leaves import Place, null_in, reader_of, serializer
from service.api.mirrors import mirrored_name
from service.api.strawberry_internals import attribute_of, is_awaitable
from service.limits import costs
from service.limits.pacing import current_work, each_of, pause_if_due
from service.views.lists import ListedMatches
from service.views.matches import ALIKE_FOR_ALL, FROM_THE_STATE

Data = dict[str, Any]
Complete = Callable[[Any, "Rendering"], Any]
"""Turns a value into JSON data, or into a `Failure`. It never raises."""
Select = Callable[[GraphQLObjectType], Iterable["Selected | TypeName"]]
"""What is selected of an object of the given type."""

_SHARED = {"MatchUpdate.entry", "MatchPage.nodes"} | {
    f"Match.{name}" for name in ("edition", "game", "seats", "table")
}
"""The fields in which viewers of one update, or of the next, often have the very same object."""
_LONG_LISTS = {"nodes", "types"}
_ALONE = nullcontext()
_USUAL_LISTS = (tuple, list)
_WITHOUT_STATE = {"voided"}
_AT_ONCE = 16

encode = msgspec.json.Encoder().encode


class TypeName(NamedTuple):
    """Selects the name of an object's type."""

    key: str


class Failure(NamedTuple):
    error: Exception
    nodes: Sequence[FieldNode]


class Shared(msgspec.Struct):
    """The parts that were rendered for other viewers, each with the object that it shows."""

    now: dict[Any, Any]
    earlier: dict[Any, Any]
    """Those of the update before."""
    variant: Hashable


class Rendering:
    """The making of one answer."""

    __slots__ = ("aliases", "arguments", "context", "failures", "gaps", "shared")

    def __init__(
        self,
        context: Context,
        arguments: Callable[["Selected"], Data],
        shared: Shared | None = None,
    ) -> None:
        self.context = context
        self.arguments = arguments
        self.shared = shared
        """None unless this answer may use what was rendered for others."""
        self.gaps: list[Callable[[], Awaitable[None]]] = []
        self.failures: list[Failure] = []
        self.aliases = 0

    def fail(self, error: Exception, nodes: Sequence[FieldNode]) -> Failure:
        self.failures.append(failure := Failure(error, nodes))
        return failure

    async def settle(self) -> None:
        """Fills the gaps, a level at a time, and those of one level together."""
        try:
            while self.gaps:
                gaps, self.gaps = self.gaps, []
                await (gaps[0]() if len(gaps) == 1 else each_of(gaps, lambda gap: gap(), _AT_ONCE))
        finally:
            self.gaps = []


class Selected:
    """One field of a selection, with the plans for the types that its values have had."""

    def __init__(
        self,
        schema: GraphQLSchema,
        owner: GraphQLObjectType,
        name: str,
        select: Select,
        key: str | None = None,
        nodes: Sequence[FieldNode] = (),
    ) -> None:
        field = schema.get_field(owner, name)
        assert field is not None
        self.field: GraphQLField = field
        self.name, self.key, self.nodes = name, key or name, nodes
        self.plans: dict[type | None, Plan] = {}
        """By the class of the value, where the field's type is an interface."""
        self.attribute, self.operation = attribute_of(field), operation_of(field)
        self.is_long = name in _LONG_LISTS
        self._schema, self._select = schema, select
        self._waits = self.operation is not None and iscoroutinefunction(self.operation.handler)
        self._is_alias = self.key != name and not is_leaf_type(get_named_type(field.type))
        kind: Any = get_nullable_type(field.type).of_type if self.is_long else field.type  # type: ignore[union-attr]
        self._coordinate = f"{owner.name}.{name}"
        self.complete = self._completer(kind)
        """For a long list, it completes one item."""

    @property
    def is_attribute(self) -> bool:
        return self.attribute is not None and not self.is_long and not self._is_alias

    def put(self, data: Data, source: object, rendering: Rendering) -> None:
        """Puts the field's value into `data`, or leaves a gap for it."""
        rendering.aliases += self._is_alias
        # Aliases multiply the work, so all but the first few wait for the request's turn.
        if self._waits or self.is_long or (self._is_alias and rendering.aliases > _AT_ONCE):
            rendering.gaps.append(partial(self._put_later, data, source, rendering))
            return
        try:
            value = self._read(source, rendering)
        except Exception as error:
            data[self.key] = rendering.fail(error, self.nodes)
            return
        if value is not None and is_awaitable(value):
            rendering.gaps.append(partial(self._put_later, data, source, rendering, value))
        else:
            data[self.key] = self.complete(value, rendering)

    def _read(self, source: object, rendering: Rendering) -> Any:
        if self.attribute is not None:
            return getattr(source, self.attribute)
        arguments = rendering.arguments(self) if self.field.args else {}
        if self.operation is not None:
            return self.operation.run(rendering.context, source, arguments)
        assert self.field.resolve is not None  # Only introspection is left.
        return self.field.resolve(source, SimpleNamespace(schema=self._schema), **arguments)

    async def _put_later(
        self, data: Data, source: object, rendering: Rendering, value: Any = None
    ) -> None:
        work = current_work()
        try:
            async with work.places or _ALONE:
                await work.wait_for_time()
                value = self._read(source, rendering) if value is None else value
                if is_awaitable(value):
                    work.answering_points += costs.FETCHED_FIELD.points
                    value = await value
            if self.is_long:
                data[self.key] = await self._long_list(value, rendering)
            else:
                await work.wait_for_time()
                data[self.key] = self.complete(value, rendering)
        except Exception as error:
            data[self.key] = rendering.fail(error, self.nodes)

    async def _long_list(self, items: Any, whole: Rendering) -> list[Any]:
        """Makes and encodes a few items at a time, so that the work can pause between them."""
        if isinstance(items, ListedMatches) and self._needs_states():
            items = await items.folded()
        items, made = list(items), list[Any]()
        for start in range(0, len(items), _AT_ONCE):
            part, some = Rendering(whole.context, whole.arguments, whole.shared), []
            for item in items[start : start + _AT_ONCE]:
                await pause_if_due()
                some.append(self.complete(item, part))
            await part.settle()
            whole.failures += part.failures
            made += some if part.failures else [msgspec.Raw(encode(item)) for item in some]
        return made

    def _needs_states(self) -> bool:
        return any(
            field.name in FROM_THE_STATE or not (field.attribute or field.name in _WITHOUT_STATE)
            for field in self._plan().fields.values()
        )

    def _plan(self, key: type | None = None, value: object = None) -> "Plan":
        """The plan for the field's values, or in an interface for those like `value`."""
        if key not in self.plans:
            name = mirrored_name(value) if key else get_named_type(self.field.type).name
            kind: Any = self._schema.type_map[name]
            wrapper = type(value) if key not in (None, type(value)) else None
            make = _MatchPlan if name == "Match" else partial(Plan, wrapper=wrapper)
            self.plans[key] = make(kind, self._select(kind))
        return self.plans[key]

    def _completer(self, declared: Any) -> Complete:
        kind, nodes = get_nullable_type(declared), self.nodes
        is_required = is_non_null_type(declared)

        def null(rendering: Rendering) -> Failure | None:
            return rendering.fail(null_in(self.name), nodes) if is_required else None

        if is_leaf_type(kind):
            serialize = serializer(declared)

            def leaf(value: object, rendering: Rendering) -> Any:
                try:
                    return serialize(value)
                except Exception as error:
                    return rendering.fail(error, nodes)

            return leaf

        if isinstance(kind, GraphQLList):
            item = self._completer(kind.of_type)

            def items(values: Any, rendering: Rendering) -> Any:
                if values is None:
                    return null(rendering)
                if not (isinstance(values, _USUAL_LISTS) or is_iterable(values)):
                    return rendering.fail(TypeError(f"`{self.name}` is not a list."), nodes)
                return [item(value, rendering) for value in values]

            return items

        varies, plans = not isinstance(kind, GraphQLObjectType), self.plans

        def fields(value: object, rendering: Rendering) -> Any:
            if value is None:
                return null(rendering)
            try:
                key = type(getattr(value, "underlying", value)) if varies else None
                plan = plans.get(key) or self._plan(key, value)
            except Exception as error:
                return rendering.fail(error, nodes)
            return plan.fill(value, rendering)

        return _once(fields) if self._coordinate in _SHARED else fields


class Plan:
    """How to fill in an object of one type."""

    def __init__(
        self,
        kind: GraphQLObjectType,
        selection: Iterable[Selected | TypeName],
        wrapper: type | None = None,
    ) -> None:
        """A `wrapper` is a view's class, which leaves the other fields to its `underlying`."""
        self.fields: dict[str, Selected] = {}
        self._nested: list[tuple[str, Complete]] = []
        self._others: list[Selected] = []
        places = []
        for one in selection:
            if isinstance(one, TypeName):
                places.append(Place(one.key, constant=kind.name))
                continue
            self.fields[one.key] = one
            if not one.is_attribute:
                self._others.append(one)
                places.append(Place(one.key))
                continue
            is_own = wrapper is None or hasattr(wrapper, one.attribute or "")
            path = one.attribute if is_own else f"underlying.{one.attribute}"
            is_leaf = is_leaf_type(get_nullable_type(one.field.type))
            places.append(Place(one.key, path, one.field.type if is_leaf else None))
            self._nested += [] if is_leaf else [(one.key, one.complete)]
        self._blank: Data = {place.key: place.constant for place in places}
        self._read = reader_of(places)

    def fill(self, source: Any, rendering: Rendering, into: Data | None = None) -> Data:
        """Fills in a new object, or else adds its fields to `into`."""
        try:
            data = self._read(source)
        except Exception:
            return self._with_failures(source, rendering, into or self._blank.copy())
        if into is not None:
            into |= data
            data = into
        for key, complete in self._nested:
            try:
                data[key] = complete(data[key], rendering)
            except Exception as error:  # A plug-in's list may be lazy, and fail as it is read.
                data[key] = rendering.fail(error, self.fields[key].nodes)
        for field in self._others:
            field.put(data, source, rendering)
        return data

    def _with_failures(self, source: Any, rendering: Rendering, data: Data) -> Data:
        """Reads the fields singly, so that each failure is put down to its own field."""
        for field in self.fields.values():
            field.put(data, source, rendering)
        return data


class _MatchPlan(Plan):
    """Fills in once what is alike for all viewers of a match, and the rest for each."""

    def __init__(self, kind: GraphQLObjectType, selection: Iterable[Selected | TypeName]) -> None:
        super().__init__(kind, selection)
        self._kind = kind

    @cached_property
    def _alike(self) -> Plan:
        return Plan(self._kind, [one for one in self.fields.values() if one.name in ALIKE_FOR_ALL])

    @cached_property
    def _own(self) -> Plan:
        own = [one for one in self.fields.values() if one.name not in ALIKE_FOR_ALL]
        return Plan(self._kind, own)

    def fill(self, source: Any, rendering: Rendering, into: Data | None = None) -> Data:
        if (shared := rendering.shared) is None:
            return super().fill(source, rendering, into)
        common = source.common
        key = self, shared.variant, id(common)
        if not (found := shared.now.get(key)):
            unsettled = len(rendering.gaps) + len(rendering.failures)
            found = common, self._alike.fill(source, rendering, self._blank.copy())
            if len(rendering.gaps) + len(rendering.failures) != unsettled:
                return self._own.fill(source, rendering, found[1])
            shared.now[key] = found
        return self._own.fill(source, rendering, found[1].copy())


def _once(complete: Complete) -> Complete:
    """Completes an object once for all the viewers and updates that have that very object."""

    def once(value: object, rendering: Rendering) -> Any:
        if (shared := rendering.shared) is None:
            return complete(value, rendering)
        now, key = shared.now, (complete, shared.variant, id(value))
        if found := now.get(key) or shared.earlier.get(key):
            now[key] = found
            return found[1]
        unsettled = len(rendering.gaps) + len(rendering.failures)
        data = complete(value, rendering)
        if len(rendering.gaps) + len(rendering.failures) == unsettled:
            data = msgspec.Raw(encode(data))
            now[key] = value, data  # The value is kept, so that no other takes its id.
        return data

    return once
