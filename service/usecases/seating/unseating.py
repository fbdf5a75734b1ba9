"""Taking a player out of her seats: all of them once she is gone, and some after a block."""

from dataclasses import dataclass

from domain.match import commands as cmd
from domain.match.commands import ForfeitReason
from domain.match.outline import MatchStatus, Outline
from domain.streams.seeks import SeekStatus
from domain.values.errors import Code, Refusal
from projections.lists import turns
from projections.lists.store import ListStore
from service.limits.pacing import each_of
from service.matches.reader import Reader, unless_spoiled
from service.matches.writer import Order, Writer
from service.players.seeks import Seeks
from service.store.history import History

_MATCHES_AT_ONCE = 16
_MOST_KEPT_SEATS = 10_000


@dataclass(frozen=True)
class Unseating:
    history: History
    lists: ListStore
    seeks: Seeks
    reader: Reader
    writer: Writer

    async def unseat(self, player_id: str, reason: ForfeitReason) -> None:
        """Forfeits a player's started matches, and leaves or declines the rest.

        It is safe to repeat, and raises UNAVAILABLE if it must be repeated.
        """
        # Seeks are cancelled first, so that none is met after the player's matches have been
        # listed.
        for seek in await self.seeks.latest_of(player_id):
            if seek.closed is None:
                await self.seeks.close(seek.id, SeekStatus.CANCELLED)
        match_ids = await self.history.unfinished_of(player_id)
        match_ids = list(dict.fromkeys(match_ids + await self._awaiting(player_id)))
        await each_of(
            match_ids, lambda one: self.unseat_in(one, player_id, reason), _MATCHES_AT_ONCE
        )

    async def decline_seats_beside(self, player_id: str, other: str) -> None:
        """Declines a player's invitations and rematches wherever the other player sits."""

        async def decline_in(match_id: str) -> None:
            match = await self.reader.latest(match_id)
            is_kept = match.outline.seat_kept_for(player_id) is not None
            if is_kept and other in match.outline.people:
                await self.writer.submit(Order(match_id, cmd.DeclineSeat(), player_id))

        await each_of(await self._awaiting(player_id), lambda one: unless_spoiled(decline_in(one)))

    async def unseat_in(self, match_id: str, player_id: str, reason: ForfeitReason) -> None:
        """Takes a player out of one match. If Redis's copy is stale, it tries again on the log."""
        for find in (self.reader.find, self.reader.from_log):
            try:
                if match := await find(match_id):
                    await self._submit(match.outline, player_id, reason)
                return
            except Refusal as refusal:
                if refusal.code is Code.UNAVAILABLE:
                    raise

    async def _awaiting(self, player_id: str) -> list[str]:
        """The matches that await a player, which include those that keep a seat for that player."""
        listed = await turns.read(self.lists, player_id, None, _MOST_KEPT_SEATS, invitations=True)
        return [match_id for match_id, _ in listed]

    async def _submit(self, outline: Outline, player_id: str, reason: ForfeitReason) -> None:
        seat = outline.seat_of(player_id)
        if outline.status is MatchStatus.WAITING:
            command = cmd.DeclineSeat() if seat is None else cmd.LeaveMatch()
            await self.writer.submit(Order(outline.id, command, player_id))
        elif not outline.is_over and seat is not None and seat in outline.people_left:
            await self.writer.submit(Order(outline.id, cmd.Forfeit(seat, reason)))
