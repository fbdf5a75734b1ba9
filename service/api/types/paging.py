"""Every list without a small bound is a page."""

from typing import Annotated, Generic, TypeVar

import strawberry

from service.api.declaring import argument, field
from service.api.types.shared import PageInfo

After = Annotated[str | None, argument("The `endCursor` of the page before.")]
First = Annotated[int, argument("The most items to return.")]
NodeT = TypeVar("NodeT")


# Strawberry names each use after its node: `Page[Entry]` is `EntryPage`.
@strawberry.type(description="One page of a list.")
class Page(Generic[NodeT]):
    nodes: list[NodeT] = field("The items on this page.")
    page_info: PageInfo = field("How to get the next page.")
