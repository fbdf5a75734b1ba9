"""Keeps each move that came too late for its clock, and tells its player what happened."""

from dataclasses import dataclass
from datetime import datetime

from domain.match.commands import Play
from domain.record.annexes import LateMove
from domain.streams.late_moves import (
    MoveCameLate,
    fold_late_moves,
    late_moves_stream,
    timeout_that_beat,
)
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from service.matches.hot import HotMatches
from service.matches.reader import Reader
from service.store.streams import Streams

_OVERTAKEN = (Code.STALE_VERSION, Code.NOT_YOUR_TURN, Code.ILLEGAL_MOVE, Code.WRONG_STATUS)
_ENTRIES_SEARCHED = 100


@dataclass(frozen=True)
class LateMoves:
    hot: HotMatches
    reader: Reader
    streams: Streams

    async def of(self, match_id: str) -> list[LateMove]:
        return fold_late_moves(await self.streams.salvage(late_moves_stream(match_id)))

    async def explain(
        self, refusal: Refusal, match_id: str, player: str, play: Play, arrived_at: datetime
    ) -> Refusal:
        """If a timeout caused the refusal, keeps the late move and gives a refusal that says so."""
        if refusal.code not in _OVERTAKEN and refusal.reason is not Reason.SEAT_GIVEN_UP:
            return refusal
        # The writer has just caught up with the log, which Redis may not have done yet.
        hot = self.hot.cache.get(match_id)
        match = hot.match if hot else await self.reader.latest(match_id)
        seat = match.outline.seat_of(player)
        if seat is None:
            return refusal
        if not (match.outline.seats[seat].missed_deadlines or match.outline.seats[seat].forfeited):
            return refusal
        after = max(match.version - _ENTRIES_SEARCHED, 0)
        entries = await self.reader.entries(match, after, match.version)
        timeout = timeout_that_beat(entries, seat, play.seen_version, arrived_at)
        if timeout is None:
            return refusal
        if play.seen_version is None:
            offered = (await self.reader.at(match, timeout.entry.version - 1)).legal_moves(seat)
            if all(move.notation != play.notation for move in offered):
                return refusal
        late = LateMove(seat, timeout.entry.version, timeout.deadline, arrived_at)
        await self._keep(match_id, late)
        outcome = "you lost on time"
        if (move := timeout.entry.body.move) is not None:
            outcome = f"the clock played for you: {move.label(match.setup)}"
        message = f"Time ran out, so {outcome}. Your move came {late.lateness}."
        return Refusal(Code.STALE_VERSION, message, reason=Reason.LATE_MOVE)

    async def _keep(self, match_id: str, late: LateMove) -> None:
        stream = late_moves_stream(match_id)

        async def decide(events: list[Event]) -> list[Event]:
            kept = {(one.seat, one.version) for one in fold_late_moves(events)}
            came = MoveCameLate(
                stream=stream,
                version=len(events) + 1,
                at=late.arrived_at,
                seat=late.seat,
                match_version=late.version,
                deadline=late.deadline,
            )
            return [] if (late.seat, late.version) in kept else [came]

        await self.streams.change(stream, decide, salvaging=True)
