"""Blocking. The blocked player is never told: she meets only refusals that name no cause."""

from contextlib import suppress
from dataclasses import dataclass

from domain.game.catalogue import Catalogue
from domain.match.outline import MatchStatus, Outline
from domain.match.seating import match_full
from domain.values.errors import Code, Refusal
from projections.lists import lobby
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from service.limits.inputs import checked_id, not_found
from service.limits.pages import Page, PageRequest
from service.players.auth.caller import Caller
from service.players.blocks import Blocks
from service.players.registry import Players
from service.settings.limits import Limits
from service.usecases.seating.unseating import Unseating
from service.views.lookups import Lookups
from service.views.players import PlayerView


@dataclass(frozen=True)
class Blocking:
    blocks: Blocks
    players: Players
    unseating: Unseating
    lookups: Lookups
    limits: Limits
    lists: ListStore
    catalogue: Catalogue

    async def block(self, caller: Caller, player_id: str) -> PlayerView:
        """Blocks a player, and parts the two in every waiting room. It is safe to repeat."""
        if (await self.players.require(player_id)).id == caller.require_player():
            raise Refusal(Code.BAD_INPUT, "That is you. Block another player.", field="id")
        await self.blocks.add(caller.require_player(), player_id)
        await self._tell_lobbies()
        try:
            await self.unseating.part(caller.require_player(), player_id)
        # The block holds, so the caller must not be told that it failed.
        except Refusal as refusal:
            if refusal.code is not Code.UNAVAILABLE:
                raise
        return PlayerView(self.lookups, player_id, asker=caller)

    async def unblock(self, caller: Caller, player_id: str) -> PlayerView:
        if await self.players.find(checked_id("player", player_id)) is None:
            raise not_found("player")
        await self.blocks.remove(caller.require_player(), player_id)
        await self._tell_lobbies()
        return PlayerView(self.lookups, player_id, asker=caller)

    async def my_blocks(self, caller: Caller, after: str | None, first: int) -> Page[PlayerView]:
        request = PageRequest.checked(after, first, self.limits)
        found = await self.blocks.made_by(caller.require_player(), request.after, first + 1)
        return request.page(
            [(PlayerView(self.lookups, one, asker=caller), at) for one, at in found]
        )

    async def require_welcome(self, player_id: str, outline: Outline) -> None:
        """Refuses a joiner whom any player or invitee has blocked, as if the match were full."""
        is_asking = outline.status is MatchStatus.WAITING and outline.seat_of(player_id) is None
        if is_asking and await self.blocks.is_blocked(player_id, by=outline.people_expected):
            raise match_full()

    async def honour_late_blocks(self, joiner: str, outline: Outline) -> None:
        """Parts a joiner from anyone whose block came while the join was being committed."""
        if outline.status is MatchStatus.WAITING:
            with suppress(Refusal):  # The join holds, so its caller must not be told otherwise.
                for blocker in await self.blocks.blockers(joiner, among=outline.people_expected):
                    await self.unseating.part_in(outline.id, blocker, joiner)

    async def require_rematch_welcome(self, old: Outline) -> None:
        """A rematch is refused to all its players alike if any of them has blocked another."""
        if await self.blocks.among(old.people):
            problem = "Not all of its players are free for a rematch. Create a new match instead."
            raise Refusal(Code.WRONG_STATUS, problem)

    async def _tell_lobbies(self) -> None:
        with suppress(RedisAway):
            await lobby.note_blocks_changed(self.lists, {game.id for game in self.catalogue.games})
