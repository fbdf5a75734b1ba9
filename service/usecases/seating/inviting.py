"""A host keeps a seat for a named player, who joins or declines."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from msgspec import UNSET

from domain.match.commands import InvitePlayer
from domain.match.outline import Outline
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from projections.index.company import have_played
from projections.redis.connection import RedisAway
from projections.redis.invitation_counts import Counted, InvitationCounts
from service.limits.inputs import checked_command_digest, checked_id, not_found
from service.matches.reader import Reader, unless_spoiled
from service.matches.writer import Order
from service.players.auth.caller import Caller
from service.players.blocks import Blocks
from service.players.registry import Players
from service.settings.seating import Seating
from service.store.index import Index
from service.store.time import Now
from service.usecases.playing import Playing
from service.views.matches import UpdateView


@dataclass(frozen=True)
class Inviting:
    playing: Playing
    reader: Reader
    players: Players
    blocks: Blocks
    index: Index
    counts: InvitationCounts
    seating: Seating
    now: Now

    async def invite_player(
        self,
        caller: Caller,
        *,
        match_id: str,
        player_id: str,
        seat: int | None,
        command_id: str | None,
    ) -> UpdateView:
        host = caller.require_player()
        command = InvitePlayer(checked_id("player", player_id), UNSET if seat is None else seat)
        key = checked_command_digest(host, command_id) or uuid4().hex

        async def approve(outline: Outline) -> Sequence[Event]:
            await self._require_welcome(host, player_id, outline)
            # The index may not yet know of their first match, so it catches up before a refusal.
            for ask in (self.index.glance, self.index.read):
                is_stranger = not await ask(have_played, player_id, host)
                if await self._has_room(player_id, Counted(host, is_stranger, match_id, key)):
                    return ()
            raise _unwelcome()

        order = Order(match_id, command, host, command_id, approval=approve)
        return await self.playing.carry_out(order)

    async def _require_welcome(self, host: str, player_id: str, outline: Outline) -> None:
        player = await self.players.find(player_id)
        if player is None:
            raise not_found("player")
        if await self.blocks.is_blocked(player_id, by=[host]):
            problem = "You have blocked that player. Unblock her first."
            raise Refusal(Code.FORBIDDEN, problem, reason=Reason.PLAYERS_KEPT_APART)
        apart = await self.blocks.among([player_id, host, *outline.people_expected])
        if not player.may_play(self.now()) or any(player_id in pair for pair in apart):
            raise _unwelcome()

    async def _has_room(self, player: str, invitation: Counted) -> bool:
        """Counts the invitation if the invitee's limits allow it. Accepted ones no longer count."""
        most = self.seating.invitations_per_host, self.seating.invitations_from_strangers
        now = self.now().timestamp()
        try:
            in_the_way = await self.counts.admit(player, invitation, now, *most)
            for counted in in_the_way:
                match = await unless_spoiled(self.reader.find(counted.match_id))
                if match is not None and match.outline.seat_of(player) is not None:
                    await self.counts.forget(player, counted)
            return not in_the_way or not await self.counts.admit(player, invitation, now, *most)
        except RedisAway:
            problem = "Invitations can't be counted just now. Try again shortly."
            raise Refusal(Code.UNAVAILABLE, problem, retry_after=1) from None


def _unwelcome() -> Refusal:
    """One refusal for every cause, so that a host can't tell that the invitee has blocked them."""
    problem = "That player takes no more invitations just now. Try later, or invite another."
    return Refusal(Code.FORBIDDEN, problem, reason=Reason.PLAYER_UNAVAILABLE, field="playerId")
