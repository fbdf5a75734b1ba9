"""The lists that the follower keeps. Each module turns changes into commands, and reads them."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from projections.index.changes import Change
from projections.lists import agenda, first_pages, lobby, open_disputes, summaries, turns
from projections.lists.first_format import player_matches, results
from projections.lists.store import Command, ListStore

Projection = Callable[[Sequence[Change], ListStore], Awaitable[Iterable[Command]]]
"""Must give the same lists however the log is cut into batches."""

_IN_EVERY_FORMAT = (agenda.project, lobby.project, open_disputes.project, turns.project)


async def commands_for(changes: Sequence[Change], lists: ListStore) -> list[Command]:
    projections: tuple[Projection, ...] = (
        (*_IN_EVERY_FORMAT, player_matches.project, results.project)
        if lists.is_first_format
        else (*_IN_EVERY_FORMAT, summaries.project, first_pages.project)
    )
    return [command for project in projections for command in await project(changes, lists)]
