"""Makes a long answer in slices, between which the event loop serves others."""

import asyncio
from collections.abc import Callable
from typing import Any, cast

import msgspec
from graphql import GraphQLList, GraphQLObjectType, GraphQLResolveInfo
from graphql.execution.collect_fields import FieldDetailsList
from graphql.pyutils import Path

from service.api.graphql.planning import PlanningExecutor
from service.api.strawberry_internals import attribute_of
from service.api.types.matches import FROM_THE_STATE
from service.limits import costs
from service.limits.pacing import current_work, pause_if_due
from service.views.lists import ListedMatches

_ITEMS_AT_ONCE = 16
_WITHOUT_STATE = {"__typename", "voided"}


class PacedExecutor(PlanningExecutor):
    def complete_value(self, *arguments: Any) -> Any:
        work = current_work()
        work.answering_points += costs.UNPLANNED_VALUE.points
        if work.has_time:
            return super().complete_value(*arguments)
        return self._later(super().complete_value, *arguments)

    def complete_list_value(
        self,
        return_type: GraphQLList[Any],
        field_details_list: FieldDetailsList,
        info: GraphQLResolveInfo[Any],
        path: Path,
        result: Any,
        position_context: Any,
    ) -> Any:
        arguments = (return_type, field_details_list, info, path, result, position_context)
        if info.field_name == "nodes":
            return self._complete_page(*arguments)
        return super().complete_list_value(*arguments)

    async def _complete_page(
        self,
        kind: GraphQLList[Any],
        details: FieldDetailsList,
        info: GraphQLResolveInfo[Any],
        path: Path,
        nodes: Any,
        position_context: Any,
    ) -> list[Any]:
        """Completes a page a few items at a time, since gathering many tasks holds
        the event loop.
        """
        if isinstance(nodes, ListedMatches) and self._needs_states(details):
            nodes = await nodes.folded()
        made: list[Any] = []
        unfinished: list[int] = []
        work = current_work()
        try:
            for index, node in enumerate(nodes):
                await work.wait_for_time()
                place = path.add_key(index, None)
                if self.complete_list_item_value(
                    node, made, kind.of_type, details, info, place, position_context
                ):
                    unfinished.append(index)
                else:
                    made[index] = _encoded(made[index])
                is_due = len(unfinished) == _ITEMS_AT_ONCE or not work.has_time
                if unfinished and (is_due or index == len(nodes) - 1):
                    some, unfinished = unfinished, []
                    values = await asyncio.gather(*(made[at] for at in some))
                    for at, value in zip(some, values, strict=True):
                        made[at] = _encoded(value)
        finally:
            if unfinished:
                self.settle_in_background([made[at] for at in unfinished])
        return made

    def _needs_states(self, details: FieldDetailsList) -> bool:
        match = cast(GraphQLObjectType, self.schema.type_map["Match"])
        names = {
            group[0].node.name.value for group in self.collect_subfields(match, details)[0].values()
        }
        return any(
            name in FROM_THE_STATE or not attribute_of(match.fields[name])
            for name in names - _WITHOUT_STATE
        )

    async def _later(self, complete: Callable[..., Any], *arguments: object) -> Any:
        await pause_if_due()
        value = complete(*arguments)
        return await value if self.is_awaitable(value) else value


def _encoded(item: object) -> msgspec.Raw:
    """Encodes one item now, since encoding a whole page at its end would hold the event loop."""
    return msgspec.Raw(msgspec.json.encode(item))
