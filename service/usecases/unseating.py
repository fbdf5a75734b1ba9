"""Taking a player who was erased or banned out of all her unfinished matches."""

import asyncio
from dataclasses import dataclass

from domain.match import commands as cmd
from domain.match.commands import ForfeitReason
from domain.match.outline import MatchStatus, Outline
from domain.values.errors import Code, Refusal
from projections.lists import turns
from projections.lists.store import ListStore
from service.matches.reader import Reader
from service.matches.writer import Order, Writer
from service.store.history import History

_MATCHES_AT_ONCE = 16
_MOST_KEPT_SEATS = 10_000


@dataclass(frozen=True)
class Unseating:
    history: History
    lists: ListStore
    reader: Reader
    writer: Writer

    async def unseat(self, player_id: str, reason: ForfeitReason) -> None:
        """She forfeits what has started, and leaves or declines the rest. Safe to repeat.

        Raises UNAVAILABLE if it must be repeated. Until the upgrade is finished, she only leaves.
        """
        match_ids = await self.history.unfinished_of(player_id)
        if not self.lists.is_first_format:
            kept = await turns.read(self.lists, player_id, None, _MOST_KEPT_SEATS, invitations=True)
            match_ids = list(dict.fromkeys(match_ids + [match_id for match_id, _ in kept]))
        for start in range(0, len(match_ids), _MATCHES_AT_ONCE):
            group = match_ids[start : start + _MATCHES_AT_ONCE]
            await asyncio.gather(*(self._unseat_in(one, player_id, reason) for one in group))

    async def _unseat_in(self, match_id: str, player_id: str, reason: ForfeitReason) -> None:
        """Redis may be behind, or the match may just have started, so it tries the log too."""
        for find in (self.reader.find, self.reader.from_log):
            try:
                if match := await find(match_id):
                    await self._submit(match.outline, player_id, reason)
                return
            except Refusal as refusal:
                if refusal.code is Code.UNAVAILABLE:
                    raise

    async def _submit(self, outline: Outline, player_id: str, reason: ForfeitReason) -> None:
        seat = outline.seat_of(player_id)
        if outline.status is MatchStatus.WAITING:
            command = cmd.DeclineSeat() if seat is None else cmd.LeaveMatch()
            await self.writer.submit(Order(outline.id, command, player_id))
        elif not outline.is_over and seat is not None and seat in outline.people_left:
            await self.writer.submit(Order(outline.id, cmd.Forfeit(seat, reason)))
