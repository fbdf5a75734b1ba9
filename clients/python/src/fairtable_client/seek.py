"""A request to be seated with rivals whom the server finds."""

from contextlib import aclosing

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.live.match import LiveMatch
from fairtable_client.live.opening import Matches
from fairtable_client.live.selection import Select

_UPDATES = "subscription ($id: ID!) { seekUpdates(id: $id) { matchId } }"
_CANCEL = "mutation ($id: ID!) { cancelSeek(id: $id) { status matchId } }"


class Seek:
    def __init__(
        self, api: Api, matches: Matches, seek_id: str, select: Select | None, *, signs: bool
    ) -> None:
        self.id = seek_id
        self._api = api
        self._matches = matches
        self._select = select
        self._signs = signs

    async def met(self) -> LiveMatch | None:
        """Waits for the match, or None if the seek ended. A fast seek is paired only meanwhile."""
        async with aclosing(self._api.stream(_UPDATES, {"id": self.id})) as updates:
            async for data in updates:
                if match_id := data["seekUpdates"]["matchId"]:
                    return await self._matches.open(match_id, self._select, signs=self._signs)
        return None

    async def cancel(self) -> Json:
        """Cancels the seek, and gives how it really ended: `MET` if the player was seated first."""
        return dict((await self._api.request(_CANCEL, {"id": self.id}))["cancelSeek"])
