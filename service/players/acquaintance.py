"""Who may learn a player's name from the id alone."""

from dataclasses import dataclass

from projections.index.company import has_met, has_sat_in
from service.players.auth.caller import Caller, Role
from service.players.blocks import Blocks
from service.store.index import Index


@dataclass(frozen=True)
class Acquaintance:
    index: Index
    blocks: Blocks

    async def knows(self, asker: Caller, player_id: str) -> bool:
        """True for the player, officials, and unblocked people who sat with or were invited by her.

        A referee who is limited to groups is an official only for the players of those groups.
        """
        if asker.player_id is None:
            return False
        is_official = asker.is_service or Role.ADMIN in asker.roles or asker.referees(group=None)
        if is_official or asker.player_id == player_id:
            return True
        groups = [*filter(asker.referees, asker.groups)]
        if groups and await self.index.confirms(has_sat_in, player_id, groups):
            return True
        if not await self.index.confirms(has_met, asker.player_id, player_id):
            return False
        return not await self.blocks.is_blocked(asker.player_id, by=[player_id])
