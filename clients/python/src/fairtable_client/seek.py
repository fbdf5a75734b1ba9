"""A request to be seated with rivals whom the server finds."""

from contextlib import aclosing, suppress

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import Alarm, SecretError
from fairtable_client.live.match import LiveMatch
from fairtable_client.live.opening import Matches
from fairtable_client.live.selection import Select

_UPDATES = "subscription ($id: ID!) { seekUpdates(id: $id) { matchId needsPresence } }"
_CANCEL = "mutation ($id: ID!) { cancelSeek(id: $id) { status matchId } }"


class Seek:
    """`terms` are the input that opened the seek."""

    def __init__(
        self, api: Api, matches: Matches, seek_id: str, select: Select | None, terms: Json
    ) -> None:
        self.id = seek_id
        self.no_shows: list[Json] = []
        """The players who were paired with the seeker, and didn't come."""
        self._api = api
        self._matches = matches
        self._select = select
        self._terms = {name: value for name, value in terms.items() if name != "commandId"}
        self._is_cancelled = False

    async def met(self) -> LiveMatch | None:
        """Waits for the match, or None if the seek ended. A fast seek is paired only meanwhile.

        A fast seek also waits for the start, and goes on in its old place if a rival doesn't come.
        """
        while seek := await self._closed():
            signs = self._terms["signed"]
            match = await self._matches.open(seek["matchId"], self._select, signs=signs)
            if not seek["needsPresence"] or not await self._was_stood_up(match):
                return match
            if self._is_cancelled:
                break
            again = await self._api.command("seekMatch", self._terms | {"resumes": self.id}, "id")
            self.id = again["id"]
            if self._is_cancelled:
                await self.cancel()
        return None

    async def cancel(self) -> Json:
        """Cancels the seek, and gives how it really ended: `MET` if the player was seated first."""
        self._is_cancelled = True
        return dict((await self._api.request(_CANCEL, {"id": self.id}))["cancelSeek"])

    async def _closed(self) -> Json | None:
        async with aclosing(self._api.stream(_UPDATES, {"id": self.id})) as updates:
            async for data in updates:
                if data["seekUpdates"]["matchId"]:
                    return dict(data["seekUpdates"])
        return None

    async def _was_stood_up(self, match: LiveMatch) -> bool:
        with suppress(Alarm, SecretError):  # The match raises it again at the caller's next call.
            await match.until(lambda view: view["status"] != "WAITING")
        absent = [seat for seat in match.view["seats"] if seat["missedOpening"]]
        if not absent or any(seat["index"] == match.view["mySeat"] for seat in absent):
            return False
        self.no_shows += [seat["player"] for seat in absent]
        return True
