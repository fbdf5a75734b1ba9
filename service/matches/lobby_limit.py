"""How many tables one host may have in the lobby."""

from contextlib import suppress
from dataclasses import dataclass

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.lists import lobby
from projections.lists.store import ListStore
from projections.redis.connection import RedisAway
from service.settings.limits import Limits


@dataclass(frozen=True)
class LobbyLimit:
    lists: ListStore
    limits: Limits

    async def require_room(self, host: str) -> None:
        """Refuses a host who has too many tables in the lobby.

        It may let a few too many through, since creating a match must not wait for the lists.
        """
        most = self.limits.max_lobby_matches
        with suppress(RedisAway):
            if await lobby.count_hosted(self.lists, host) >= most:
                raise Refusal(
                    Code.FORBIDDEN,
                    f"You have {most} public matches waiting for players. Cancel one first.",
                    reason=Reason.TOO_MANY_IN_LOBBY,
                )
