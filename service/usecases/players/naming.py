"""A player renames herself, or an admin resets her name."""

from dataclasses import dataclass

from domain.streams.player import Player, PlayerRenamed
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.players.auth.caller import Caller
from service.players.daily_limits import RENAMES_A_DAY, require_fewer_than
from service.players.names import NAMELESS, checked_name
from service.players.registry import Players
from service.settings.limits import Limits
from service.settings.sign_in import SignIn
from service.store.rows.text_rows import TextRow
from service.store.time import Now
from service.views.lookups import Lookups
from service.views.players import PlayerView


@dataclass(frozen=True)
class Naming:
    players: Players
    lookups: Lookups
    sign_in: SignIn
    limits: Limits
    now: Now

    async def rename_me(self, caller: Caller, name: str) -> PlayerView:
        player_id = caller.require_player()
        if not self.sign_in.renaming:
            raise Refusal(Code.FORBIDDEN, "Players don't rename themselves here. Ask the operator.")
        return await self._rename(player_id, name, by=player_id)

    async def reset_name(self, admin: Caller, player_id: str, name: str | None) -> PlayerView:
        return await self._rename(
            player_id, NAMELESS if name is None else name, by=admin.require_player()
        )

    async def _rename(self, player_id: str, name: str, by: str) -> PlayerView:
        row = TextRow.salted(player_id, checked_name(name, self.limits))
        seen = await self.players.require(player_id)
        is_repeated = seen.keeps_name and await self.players.name(player_id) == row.words

        def decide(player: Player, events: list[Event]) -> Event | None:
            if is_repeated and player.name == seen.name:
                return None
            if by == player_id:
                hers = [e.at for e in events if isinstance(e, PlayerRenamed) and e.by == by]
                require_fewer_than(RENAMES_A_DAY, "new names", hers, self.now())
            return PlayerRenamed(**player.next_place, at=self.now(), name=row.stand_in, by=by)

        await self.players.change(player_id, decide, row)
        return PlayerView(self.lookups, player_id)
