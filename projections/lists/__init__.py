"""The lists that the follower keeps. Each module turns changes into commands, and reads them."""

from collections.abc import Sequence

from projections.index.changes import Change
from projections.lists import agenda, first_pages, lobby, summaries, turns
from projections.lists.store import Command

_LISTS = (agenda, lobby, turns, summaries, first_pages)


def commands_for(changes: Sequence[Change]) -> list[Command]:
    """The Redis commands that update every list. How the log is cut into batches is immaterial."""
    return [command for kept in _LISTS for command in kept.project(changes)]
