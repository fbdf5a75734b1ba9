"""Hearing of what happens: a studio's server of everything, and a player of her own affairs."""

from typing import Annotated

from domain.streams.notices import Notice, NoticeKind
from domain.values import doc
from service.api.arguments import First
from service.api.declaring import query, subscription
from service.api.routes import Get, Resuming
from service.limits.costs import Cost
from service.limits.pages import DEFAULT_PAGE_SIZE, Page
from service.players.auth.caller import Caller, Role
from service.usecases.lists.noticing import Noticing

_Kinds = Annotated[tuple[NoticeKind, ...] | None, doc("Only these kinds. Default: all.")]
_After = Annotated[str | None, doc("A notice's `cursor`, or an `endCursor`. Default: the start.")]
_Since = Annotated[str | None, doc("A notice's `cursor`, or an `endCursor`. Default: from now on.")]
_BY_CURSOR = Resuming(lambda notice: notice.cursor, lambda cursor: {"after": cursor})


@query(Page[Notice], Get("/notices", "listNotices"), roles=(Role.SERVICE,), cost=Cost(points=1000))
async def notices(
    noticing: Noticing, kinds: _Kinds = None, after: _After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """For a service: every notice, oldest first.

    A page may be short or empty and still have a next one, and its `endCursor` is never null.
    HISTORY_CHANGED means that a restore has lost the event of `after`.
    """
    return await noticing.page(kinds, after, first)


@subscription(
    Notice, Get("/notices/events", "followNotices", resuming=_BY_CURSOR), roles=(Role.SERVICE,)
)
async def notice_updates(
    noticing: Noticing, caller: Caller, kinds: _Kinds = None, after: _Since = None
) -> object:
    """For a service: follows the notices, each once and in order.

    It ends with HISTORY_CHANGED if a restore loses what it has come to.
    """
    return await noticing.updates(caller, kinds, after)


@query(Page[Notice], Get("/me/notices", "listMyNotices"), cost=Cost(points=500))
async def my_notices(
    noticing: Noticing, caller: Caller, after: _After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """The notices that concern the caller, oldest first.

    Her turns are not among them: `myTurns` follows those. The `endCursor` is never null.
    """
    return await noticing.own_page(caller, after, first)


@subscription(Notice, Get("/me/notices/events", "followMyNotices", resuming=_BY_CURSOR))
async def my_notice_updates(noticing: Noticing, caller: Caller, after: _Since = None) -> object:
    """Follows the notices that concern the caller, each once and in order."""
    return await noticing.own_updates(caller, after)
