"""The lists that the follower keeps. Each module turns changes into commands, and reads them."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from projections.lists import agenda, lobby, open_disputes, player_matches, results, turns
from projections.lists.store import Change, Command, ListStore

Projection = Callable[[Sequence[Change], ListStore], Awaitable[Iterable[Command]]]
"""Must give the same lists however the log is cut into batches."""

PROJECTIONS: tuple[Projection, ...] = (
    agenda.project,
    lobby.project,
    open_disputes.project,
    player_matches.project,
    results.project,
    turns.project,
)
