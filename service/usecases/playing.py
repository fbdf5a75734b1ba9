"""Commands on a match that exists."""

from dataclasses import dataclass

from msgspec import UNSET

from domain.match import commands as cmd
from domain.values.errors import Refusal
from service.limits.inputs import checked_key, checked_words
from service.matches.access import Access
from service.matches.feeds import Moment
from service.matches.late_moves import LateMoves
from service.matches.writer import Order, Writer
from service.players.auth.caller import Caller
from service.settings.limits import Limits
from service.store.time import Now
from service.views.lookups import Lookups
from service.views.matches import UpdateView


@dataclass(frozen=True)
class Playing:
    writer: Writer
    lookups: Lookups
    limits: Limits
    late_moves: LateMoves
    now: Now

    async def play(
        self,
        caller: Caller,
        *,
        match_id: str,
        move: str,
        text: str | None,
        seen_version: int | None,
        command_id: str | None,
        proof: cmd.SeatProof | None = None,
    ) -> UpdateView:
        if proof is not None and seen_version is None:
            seen_version = proof.seen_version
        command = cmd.Play(checked_key("move", move), None, seen_version, proof or UNSET)
        words = checked_words("text", text, self.limits)
        player, arrived_at = caller.require_player(), self.now()
        try:
            return await self.carry_out(Order(match_id, command, player, command_id, words))
        except Refusal as refusal:
            told = await self.late_moves.explain(refusal, match_id, player, command, arrived_at)
            raise told from refusal.__cause__

    async def submit(
        self, caller: Caller, match_id: str, command: cmd.Command, command_id: str | None
    ) -> UpdateView:
        """Submits the caller's command. The match itself decides whether the caller may give it."""
        return await self.carry_out(Order(match_id, command, caller.require_player(), command_id))

    async def carry_out(self, order: Order) -> UpdateView:
        return self.update_for(order.player, await self.writer.submit(order))

    def update_for(self, player: str | None, moment: Moment) -> UpdateView:
        """The outcome of a player's own command, which that player may see even after leaving."""
        is_seated = moment.match.outline.seat_of(player) is not None
        return UpdateView.of(self.lookups, moment, Access(player=player if is_seated else None))
