from datetime import datetime
from typing import Annotated

from domain.streams.player import PlayerBanned
from domain.values import doc
from domain.values.shown import shown
from service.views.lookups import Lookups
from service.views.players import PlayerView


class OwnBanView:
    """A ban as the banned player sees it."""

    at: Annotated[datetime, doc("When it began.")]
    until: Annotated[datetime | None, doc("When it runs out; null if it has no end.")]

    def __init__(self, lookups: Lookups, ban: PlayerBanned) -> None:
        self._lookups = lookups
        self._reason = ban.reason
        self.at = ban.at
        self.until = ban.until

    @shown
    async def reason(self) -> str | None:
        """Why."""
        return await self._lookups.texts.words(self._reason)


class BanView(OwnBanView):
    """A ban that is in force."""

    by: Annotated[PlayerView, doc("The admin or service that banned her.")]

    def __init__(self, lookups: Lookups, ban: PlayerBanned) -> None:
        super().__init__(lookups, ban)
        self.by = PlayerView(lookups, ban.by)
