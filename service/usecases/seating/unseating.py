"""Taking a player out of seats: one by the host, some after a block, all once she is gone."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.match import commands as cmd
from domain.match.commands import ForfeitReason
from domain.match.outline import MatchStatus, Outline
from domain.match.successors import changes_code
from domain.streams.match_companions import InviteIssued, invite_stream
from domain.streams.seeks import SeekStatus
from domain.streams.server_secret import ServerSecret
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from projections.lists import turns
from projections.lists.store import ListStore
from service.limits.pacing import each_of
from service.matches.feeds import Moment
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
    secret: ServerSecret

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

    async def remove(
        self, host: str, match_id: str, seat: int, command_id: str | None, only: str | None = None
    ) -> Moment:
        """Frees a seat for the host, and replaces an invite code that its player knows.

        With `only`, it is refused if the seat is no longer that player's.
        """

        async def approve(outline: Outline) -> Sequence[Event]:
            if only is not None and _place_of(outline, only) != seat:
                raise Refusal(Code.STALE_VERSION, "That seat has changed hands.")
            if not changes_code(outline, seat):
                return ()
            code = self.secret.invite_code(match_id, outline.code_changes + 1)
            return [InviteIssued(stream=invite_stream(code), version=1, match_id=match_id)]

        order = Order(match_id, cmd.RemovePlayer(seat), host, command_id, approval=approve)
        return await self.writer.submit(order)

    async def part(self, player_id: str, other: str) -> None:
        """Parts a player from another in every match that has not started."""
        match_ids = await self._awaiting(player_id)
        match_ids += await self.history.unfinished_of(player_id, [MatchStatus.WAITING])
        await each_of(
            [*dict.fromkeys(match_ids)],
            lambda one: unless_spoiled(self.part_in(one, player_id, other)),
        )

    async def part_in(self, match_id: str, player_id: str, other: str) -> None:
        """As the host, the player removes the other. Otherwise the player declines or leaves."""
        outline = (await self.reader.latest(match_id)).outline
        own, others = _place_of(outline, player_id), _place_of(outline, other)
        is_open = outline.status is MatchStatus.WAITING and not outline.is_arranged
        if not is_open or own is None or others is None:
            return
        if own == outline.host:
            await self.remove(player_id, outline.id, others, None, only=other)
        else:
            await self._leave(outline, player_id)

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
            await self._leave(outline, player_id)
        elif not outline.is_over and seat is not None and seat in outline.people_left:
            await self.writer.submit(Order(outline.id, cmd.Forfeit(seat, reason)))

    async def _leave(self, outline: Outline, player_id: str) -> None:
        command = cmd.DeclineSeat() if outline.seat_of(player_id) is None else cmd.LeaveMatch()
        await self.writer.submit(Order(outline.id, command, player_id))


def _place_of(outline: Outline, player_id: str) -> int | None:
    """The seat that a player has, or that is kept for that player."""
    seat = outline.seat_of(player_id)
    return outline.seat_kept_for(player_id) if seat is None else seat
