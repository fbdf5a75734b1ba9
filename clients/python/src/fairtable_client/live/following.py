"""Follows one match from its first entry, and lets others wait for what it finds."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from typing import Any

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import ApiError
from fairtable_client.live.selection import (
    Select,
    changing_fields,
    entry_fields,
    match_fields,
    view_after,
)
from fairtable_client.live.signing import Signing
from fairtable_client.live.witness import Witness

_UPDATES = """subscription ($matchId: ID!, $afterVersion: Int!, $afterHash: String) {
  matchUpdates(matchId: $matchId, afterVersion: $afterVersion, afterHash: $afterHash) {
    entry { %s } match { %s }
  }
}"""
_HISTORY = """query ($id: ID!, $version: Int!, $after: String!) {
  match(id: $id, version: $version) { entries(after: $after) { nodes { %s } } }
}"""


class LegalMove(dict[str, Any]):
    """A move that remembers when it was offered, so that it can't answer a later decision."""

    seen_version: int


class Following:
    def __init__(self, view: Json, witness: Witness, signing: Signing) -> None:
        self.view = _offering(view)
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
        try:
            await self._read_history(api, select)
            if self.view["status"] == "WAITING":
                await self._follow(api, select, match_fields(select))
            if self.view["status"] == "PLAYING":
                await self._follow(api, select, changing_fields(select))
        except ApiError as error:
            if error.code not in ("HISTORY_CHANGED", "NOT_FOUND"):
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

    async def _read_history(self, api: Api, select: Select | None) -> None:
        """Takes the entries up to the first view, without a view for each."""
        at = {"id": self._witness.match_id, "version": self.view["version"]}
        while (known := len(self.entries)) < at["version"]:
            page = await api.request(_HISTORY % entry_fields(select), at | {"after": str(known)})
            async with self.lock:
                for entry in page["match"]["entries"]["nodes"] if page["match"] else ():
                    await self._take(entry, None)
            if len(self.entries) == known:
                message = f"The server shows no entry {known + 1}, though its view is later."
                await self._witness.raise_alarm("HISTORY_CHANGED", known + 1, message)

    async def _follow(self, api: Api, select: Select | None, fields: str) -> None:
        """Takes each update, until the match's status changes."""
        status, query = self.view["status"], _UPDATES % (entry_fields(select), fields)
        variables = {"matchId": self._witness.match_id} | _after(self.entries[-1])
        updates = api.stream(query, variables, lambda data: _after(data["matchUpdates"]["entry"]))
        async with aclosing(updates):
            async for data in updates:
                update = data["matchUpdates"]
                async with self.lock:
                    await self._take(update["entry"], view_after(self.view, update["match"]))
                if self.view["status"] != status:
                    return

    async def _take(self, entry: Json, match: Json | None) -> None:
        """`match` is the view just after the entry, or None for an entry up to the first view."""
        await self._witness.see_entry(entry)
        version, due = entry["version"], len(self.entries) + 1
        if version < due:
            return
        if match is None and version >= self.view["version"]:
            match = self.view
        if version > due or (match and (match["version"], match["hash"]) != (due, entry["hash"])):
            message = f"The server's accounts of entry {due} don't agree."
            await self._witness.raise_alarm("HISTORY_CHANGED", due, message)
        await self._signing.follow(entry)
        if match is not None:
            await self._witness.see_commitment(match["seedCommitment"], match["seed"])
            await self._signing.check_seat(match)
            self.view = _offering(match)
        for effect in entry["effects"]:
            if effect["__typename"] == "SeatsAwaited":
                self.waits = {wait["seat"]: wait["since"] for wait in effect["waits"]}
        self.entries.append(entry)
        self.announce()

    def announce(self) -> None:
        self._change.set()
        self._change = asyncio.Event()


def _offering(view: Json) -> Json:
    offers = {name: [*map(LegalMove, view[name])] for name in ("legalMoves", "optionalMoves")}
    for moves in offers.values():
        for move in moves:
            move.seen_version = view["version"]
    return view | offers


def _after(entry: Json) -> Json:
    return {"afterVersion": entry["version"], "afterHash": entry["hash"]}
