"""What a projection is told of the log."""

from typing import NamedTuple

from msgspec.structs import replace

from domain.match.outline import MatchStatus, Outline
from domain.streams.disputes import voided_match
from domain.values.events import Event


class Unreadable(Event, frozen=True, kw_only=True, tag="unreadable"):
    """Stands in for a stored event that can't be read. It is never stored itself."""


class Change(NamedTuple):
    """One event in the log. A match's entry comes with the outlines around it.

    An `Unreadable` entry has only `before`, if that, and the later entries of its match are
    `Unreadable` too.
    """

    position: int
    event: Event
    before: Outline | None = None
    after: Outline | None = None
    is_upgraded: bool = False
    """Whether the current rating rules applied by then. Only the index is told."""

    @property
    def is_notable(self) -> bool:
        """Whether the entry changed more than whose turn it is, so that the index
        must record it.
        """
        before, after = self.before, self.after
        if before is None or after is None:
            return False
        return before.version == 0 or _lasting(after, before) != before

    @property
    def finished(self) -> Outline | None:
        """The match that this entry finished."""
        before, after = self.before, self.after
        is_end = before and after and not before.is_over and after.status is MatchStatus.FINISHED
        return after if is_end else None

    @property
    def voided(self) -> str | None:
        """The id of the match whose result this event voids. That may happen in mid-match."""
        return voided_match(self.event)


def _lasting(after: Outline, before: Outline) -> Outline:
    """The outline without the fields that every move changes."""
    return replace(
        after,
        version=before.version,
        hash=before.hash,
        at=before.at,
        waits=before.waits,
        banks=before.banks,
        optional_movers=before.optional_movers,
        main_draws=before.main_draws,
        optional_draws=before.optional_draws,
        signing=after.signing if before.status is MatchStatus.WAITING else before.signing,
    )
