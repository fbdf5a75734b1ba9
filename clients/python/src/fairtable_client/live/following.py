"""Follows one match from its first entry, and lets others wait for what it finds."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import ApiError
from fairtable_client.live.selection import Select, entry_fields, match_fields
from fairtable_client.live.signing import Signing
from fairtable_client.live.witness import Witness

_UPDATES = """subscription ($matchId: ID!, $afterVersion: Int!, $afterHash: String) {
  matchUpdates(matchId: $matchId, afterVersion: $afterVersion, afterHash: $afterHash) {
    entry { %s } match { %s }
  }
}"""


class Following:
    def __init__(self, view: Json, witness: Witness, signing: Signing) -> None:
        self.view = view
        self.entries: list[Json] = []
        self.waits: dict[int, int] = {}
        """For each awaited seat, the version at which its decision began."""
        self.has_ended = False
        self.failure: BaseException | None = None
        self.lock = asyncio.Lock()
        """Held while an entry is taken in. With it, the view and the signing are of one version."""
        self._witness = witness
        self._signing = signing
        self._change = asyncio.Event()

    @property
    def is_caught_up(self) -> bool:
        return len(self.entries) >= int(self.view["version"])

    async def run(self, api: Api, select: Select | None) -> None:
        query = _UPDATES % (entry_fields(select), match_fields(select))
        variables = {"matchId": self._witness.match_id, "afterVersion": 0}
        try:
            async with aclosing(api.stream(query, variables, _after)) as updates:
                async for data in updates:
                    async with self.lock:
                        await self._take(**data["matchUpdates"])
        except ApiError as error:
            if error.code != "HISTORY_CHANGED":
                raise
            message = f"The server no longer has entry {len(self.entries)} as it showed it."
            await self._witness.raise_alarm("HISTORY_CHANGED", len(self.entries), message)

    def end(self, failure: BaseException | None = None) -> None:
        if not self.has_ended:
            self.has_ended, self.failure = True, failure
            self.announce()

    async def wait(self, test: Callable[[], object]) -> bool:
        """Waits until the test holds.

        False if the following ends first, or raises what ended it.
        """
        while self.failure is None and not test():
            if self.has_ended:
                return False
            await self._change.wait()
        if self.failure is not None:
            raise self.failure
        return True

    async def _take(self, entry: Json, match: Json) -> None:
        await self._witness.see_entry(entry)
        version, due = entry["version"], len(self.entries) + 1
        if version < due:
            return
        is_shown = version == self.view["version"] and entry["hash"] != self.view["hash"]
        if version > due or is_shown or (match["version"], match["hash"]) != (due, entry["hash"]):
            message = f"The server's accounts of entry {due} don't agree."
            await self._witness.raise_alarm("HISTORY_CHANGED", due, message)
        await self._witness.see_commitment(match["seedCommitment"], match["seed"])
        await self._signing.follow(entry)
        if version >= self.view["version"]:
            await self._signing.check_seat(match)
            self.view = match
        for effect in entry["effects"]:
            if effect["__typename"] == "SeatsAwaited":
                self.waits = {wait["seat"]: wait["since"] for wait in effect["waits"]}
        self.entries.append(entry)
        self.announce()

    def announce(self) -> None:
        self._change.set()
        self._change = asyncio.Event()


def _after(data: Json) -> Json:
    entry = data["matchUpdates"]["entry"]
    return {"afterVersion": entry["version"], "afterHash": entry["hash"]}
