from domain.streams.player import PlayerBanned
from service.views.lookups import Lookups
from service.views.players import PlayerView


class BanView:
    def __init__(self, lookups: Lookups, ban: PlayerBanned) -> None:
        self._lookups = lookups
        self._reason = ban.reason
        self.at = ban.at
        self.until = ban.until
        self.by = PlayerView(lookups, ban.by)

    async def reason(self) -> str | None:
        return await self._lookups.texts.words(self._reason)
