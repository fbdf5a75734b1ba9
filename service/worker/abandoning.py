"""Ends the matches that nobody comes back to."""

from domain.match.aggregate import Match
from domain.match.commands import (
    Abandon,
    AbandonReason,
    ArrangeMatch,
    CallOff,
    Command,
    ForfeitIdle,
)
from domain.match.effects import HostNamed
from domain.match.endings import idle_seats
from domain.match.outline import Outline
from domain.streams.player import player_stream
from projections.index.times import milliseconds
from projections.lists.agenda import Chore, chores
from projections.redis.presence import Presence
from service.matches.writer import Order
from service.worker.duty import Duty, Workplace
from service.worker.uptime import Uptime

SECONDS_TO_AWARD = 5 * 60
"""How long after a missed opening a service may award its match, before that is abandoned."""


class Abandoning(Duty):
    reason: AbandonReason
    at_once = 8
    look_again_seconds = 2.0

    def __init__(self, workplace: Workplace, uptime: Uptime, wait_seconds: float) -> None:
        super().__init__(workplace, wait_seconds)
        self._uptime = uptime

    async def present(self, *, expects_work: bool) -> int:
        return self._uptime.known_until

    async def attend(self, match_id: str) -> None:
        match = await self.reader.find(match_id)
        if match is None or self.chore not in chores(match.outline):
            return
        since = await self.waiting_since(match)
        downtime = sum(
            outage.length_since(since)
            for outage in self._uptime.outages_since(since, match.outline)
        )
        due = since + await self.patience(match) + downtime
        if due > self._uptime.known_until:
            await self.postpone(match_id, due)
        else:
            await self.writer.submit(Order(match_id, self.ending(match.outline)))

    async def waiting_since(self, match: Match) -> int:
        return chores(match.outline)[self.chore]

    async def patience(self, match: Match) -> int:
        """How long the match may wait before it is ended, in milliseconds.

        That is at least the time for a move, since a slow match's players look in no sooner.
        """
        return max(self.wait, (match.outline.decision_seconds or 0) * 1000)

    def ending(self, outline: Outline) -> Command:
        return Abandon(self.reason, seen_version=outline.version)


class AbandoningUnfilled(Abandoning):
    chore = Chore.UNFILLED
    reason = AbandonReason.NEVER_FILLED

    def __init__(self, workplace: Workplace, uptime: Uptime) -> None:
        super().__init__(workplace, uptime, workplace.pace.unfilled_seconds)


class AbandoningHostless(Abandoning):
    """Clears the lobby of matches whose host has gone, however many others come and go."""

    chore = Chore.HOSTLESS
    reason = AbandonReason.NEVER_FILLED

    def __init__(self, workplace: Workplace, uptime: Uptime, presence: Presence) -> None:
        super().__init__(workplace, uptime, workplace.pace.lobby_seconds)
        self._presence = presence

    async def waiting_since(self, match: Match) -> int:
        """When the host was last there: now with any subscription open, or else the last action."""
        host = match.outline.seats[match.outline.host].player or ""
        if not await self._presence.absent([player_stream(host)], self.now() / 1000):
            return self.now()
        return max(
            milliseconds(entry.body.at)
            for entry in await self.reader.entries(match, 0, match.version)
            if entry.body.player == host
            or any(isinstance(effect, HostNamed) for effect in entry.body.effects)
        )


class CallingOff(Abandoning):
    """Ends a signed match for whose opening steps a player has not come."""

    chore = Chore.OPENING

    def __init__(self, workplace: Workplace, uptime: Uptime) -> None:
        super().__init__(workplace, uptime, workplace.pace.clock_grace_seconds)

    async def waiting_since(self, match: Match) -> int:
        return milliseconds(match.outline.opening_since or match.outline.at)

    async def patience(self, match: Match) -> int:
        (first,) = await self.reader.entries(match, 0, 1)
        terms = first.body.command
        is_a_services = isinstance(terms, ArrangeMatch) and not terms.sought
        allowed = chores(match.outline)[self.chore] - await self.waiting_since(match)
        return allowed + self.wait + (SECONDS_TO_AWARD * 1000 if is_a_services else 0)

    def ending(self, outline: Outline) -> Command:
        return CallOff(outline.version)


class AbandoningIdle(Abandoning):
    chore = Chore.IDLE
    reason = AbandonReason.IDLE

    def __init__(self, workplace: Workplace, uptime: Uptime) -> None:
        super().__init__(workplace, uptime, workplace.pace.idle_seconds)
        self._seconds = workplace.pace.idle_seconds

    async def patience(self, match: Match) -> int:
        return self.wait

    def ending(self, outline: Outline) -> Command:
        """A forfeit for whoever keeps another player waiting, or else an abandonment."""
        if idle_seats(outline):
            return ForfeitIdle(self._seconds, seen_version=outline.version)
        return super().ending(outline)
