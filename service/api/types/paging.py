"""Every list without a small bound is a page."""

from typing import Generic, TypeVar

import strawberry

from service.api.fields import field
from service.api.types.shared import PageInfo

NodeT = TypeVar("NodeT")


# Strawberry names each use after its node: `Page[Entry]` is `EntryPage`.
@strawberry.type(description="One page of a list.")
class Page(Generic[NodeT]):
    nodes: list[NodeT] = field("The items on this page.")
    page_info: PageInfo = field("How to get the next page.")
