"""The ways into a match, each of which gives a `LiveMatch`."""

import secrets
from contextlib import suppress
from functools import partial

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import Alarm, ApiError
from fairtable_client.keyring import Keyring
from fairtable_client.live.match import LiveMatch
from fairtable_client.live.selection import ENTRY, Select, match_fields
from fairtable_client.live.witness import ServerKeys, Witness, kept_receipts
from fairtable_client.shelf import Shelf
from fairtable_client.verifying import Verification, verify_record

_TERMS = "matchId signed seedCommitment"
_INVITATION = f"query ($code: String!) {{ invitation(code: $code) {{ {_TERMS} }} }}"
_SEATING = f"entry {{ {ENTRY} }} match {{ matchId }}"


class Matches:
    """Opens one player's matches. `shelf` is that player's part of the store."""

    def __init__(self, api: Api, player_id: str, shelf: Shelf, keys: ServerKeys) -> None:
        self._api = api
        self._player_id = player_id
        self._shelf = shelf
        self._keys = keys
        self.keyring = Keyring(api, shelf)

    async def create(self, given: Json, select: Select | None) -> LiveMatch:
        answer = await self._api.command("createMatch", given, _SEATING)
        return await self._seated(answer, select, signs=given["signed"])

    async def join(self, given: Json, select: Select | None) -> LiveMatch:
        """Joins a match, after reading its seed commitment, without which entropy
        protects nobody.
        """
        terms = await self._terms(given)
        witness = await self._witness(terms["matchId"])
        await witness.see_commitment(terms["seedCommitment"])
        usual = {"signs": True} if terms["signed"] else {"entropy": secrets.token_hex(16)}
        given = usual | given
        answer = await self._api.command("joinMatch", given, _SEATING)
        return await self._seated(answer, select, given.get("signs", False), given.get("entropy"))

    async def rematch(self, match_id: str, select: Select | None, *, signs: bool) -> LiveMatch:
        signs = signs and (await self._read(match_id, "signed"))["signed"]
        answer = await self._api.command("rematch", {"matchId": match_id}, _SEATING, signs=signs)
        return await self._seated(answer, select, signs)

    async def open(self, match_id: str, select: Select | None, *, signs: bool = False) -> LiveMatch:
        if signs:
            await self._kept(match_id).set("signs", True)
        # The receipts are read first, so that the view can't be older than one of them.
        witness = await self._witness(match_id)
        view = await self._read(match_id, match_fields(select))
        with suppress(Alarm):  # The witness keeps it, and the match raises it.
            await witness.see_commitment(view["seedCommitment"], view["seed"])
            if view["version"] < witness.latest_version:
                message = f"The server has lost the entries after {view['version']}."
                await witness.raise_alarm("HISTORY_CHANGED", view["version"] + 1, message)
        verify = partial(self.verify, match_id)
        match = LiveMatch(self._api, self._player_id, self.keyring, witness, view, select, verify)
        await match.start()
        return match

    async def receipts(self, match_id: str) -> list[str]:
        return [kept["receipt"] for kept in await kept_receipts(self._kept(match_id))]

    async def verify(self, match_id: str) -> Verification:
        receipts = await self.receipts(match_id)
        match = await self._read(match_id, "record mySeat seats { seatedVersion }")
        seat_keys = []
        if (seat := match["mySeat"]) is not None:
            name = f"seatKeys/{match['seats'][seat]['seatedVersion']}"
            if key := await self._kept(match_id).get(name):
                seat_keys.append({"seat": seat, "key": key})
        keys = (await self._keys.refresh()).values()
        return verify_record(match["record"], keys=keys, receipts=receipts, seat_keys=seat_keys)

    async def accept_other_device(self, match_id: str) -> None:
        kept = self._kept(match_id)
        if (await kept.get("alarm") or {}).get("reason") == "COMMITTED_ELSEWHERE":
            for seated_version in await kept.under("nonces").names():
                await kept.delete(f"nonces/{seated_version}")
            await kept.delete("alarm")

    async def _seated(
        self, answer: Json, select: Select | None, signs: bool, entropy: str | None = None
    ) -> LiveMatch:
        match_id = answer["match"]["matchId"]
        await (await self._witness(match_id)).see_entry(answer["entry"], entropy)
        if not signs:
            # The player may have had a signing seat in this match before.
            await self._kept(match_id).delete("signs")
        return await self.open(match_id, select, signs=signs)

    async def _terms(self, given: Json) -> Json:
        if given.get("inviteCode") is not None:
            found = await self._api.request(_INVITATION, {"code": given["inviteCode"]})
            if found["invitation"] is None:
                message = "No match has that invite code."
                raise ApiError(message, "NOT_FOUND", "INVITE_CODE_UNKNOWN", "inviteCode")
            return dict(found["invitation"])
        if given.get("matchId") is None:
            raise ApiError("Give `match_id` or `invite_code`.", "BAD_INPUT", "VALUE_MISSING")
        return await self._read(given["matchId"], _TERMS)

    async def _read(self, match_id: str, fields: str) -> Json:
        query = f"query ($id: ID!) {{ match(id: $id) {{ {fields} }} }}"
        match = (await self._api.request(query, {"id": match_id}))["match"]
        if match is None:
            raise ApiError(f"There is no match {match_id}.", "NOT_FOUND")
        return dict(match)

    async def _witness(self, match_id: str) -> Witness:
        witness = Witness(match_id, self._kept(match_id), self._keys)
        await witness.remember()
        return witness

    def _kept(self, match_id: str) -> Shelf:
        return self._shelf.under("matches", match_id)
