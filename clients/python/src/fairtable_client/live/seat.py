"""Sends a player's commands for one match, among them those that the opening needs of her."""

import asyncio
import secrets
from contextlib import suppress

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import ApiError, SecretError
from fairtable_client.live.following import Following
from fairtable_client.live.selection import RECEIPT
from fairtable_client.live.signing import Signing
from fairtable_client.live.witness import Witness

# These refusals mean that the match went on without the command, and a later entry says how.
_OVERTAKEN = ("STALE_VERSION", "NOT_YOUR_TURN", "WRONG_STATUS")


def _is_among(notation: str, moves: list[Json]) -> bool:
    return any(move["notation"] == notation for move in moves)


class Seat:
    def __init__(self, api: Api, witness: Witness, signing: Signing, following: Following) -> None:
        self._api = api
        self._witness = witness
        self._signing = signing
        self._following = following
        self._sitting = api.sitting
        self._playing = asyncio.Lock()

    async def send(
        self, name: str, given: Json, proof: Json | None = None, fields: str = RECEIPT
    ) -> Json:
        """Sends a command, and gives those fields of its entry. The view may not include it yet."""
        self._api.require_sitting(self._sitting)
        given = {"matchId": self._witness.match_id, **given}
        answer = await self._api.command(name, given, f"entry {{ {fields} }}", proof=proof)
        if self._witness.alarm is None:
            await self._witness.see_entry(answer["entry"], given.get("entropy"))
        return dict(answer["entry"])

    async def shown(self, entry: Json) -> Json:
        """Waits until the view includes an entry, and gives it with all its fields."""
        entries, version = self._following.entries, int(entry["version"])
        has_come = await self._following.wait(lambda: len(entries) >= version)
        return entries[version - 1] if has_come else entry

    async def play(self, move: str, text: str | None, seen_version: int) -> Json:
        self._api.require_sitting(self._sitting)
        async with self._playing:
            await self._following.wait(lambda: True)
            earlier = await self._signing.unanswered_move()
            if earlier and earlier["move"] != move:
                await self._send_again(earlier)
                message = "She had signed another move for this decision, which was sent instead."
                raise ApiError(message, "STALE_VERSION")
            if earlier:
                return await self._play(move, text, earlier["seenVersion"], is_legal=True)
            try:
                return await self._play(move, text, seen_version)
            except ApiError as error:
                if error.reason != "PROOF_MISSING" or not self._following.view["openMovePrompt"]:
                    raise
            # The server asks for a proof only once it has found an open move legal.
            return await self._play(move, text, seen_version, is_legal=True)

    async def resign(self, fields: str) -> Json:
        proof = None
        async with self._following.lock:
            if self._signing.signs and not self._following.has_ended:
                with suppress(SecretError):
                    proof = await self._signing.resignation()
        entry = await self.send("resign", {}, proof, fields)
        return entry if self._following.has_ended else await self.shown(entry)

    async def finish_last_move(self) -> None:
        """Sends again a move that was signed before a restart, and whose outcome is unknown."""
        if earlier := await self._signing.unanswered_move():
            await self._send_again(earlier)

    async def do_duties(self) -> None:
        """Commits and reveals for the seat, until the opening needs nothing more from it."""
        while not self._following.has_ended:
            version = self._following.view["version"]
            try:
                if (entry := await self._next_duty()) is None:
                    return
                await self.shown(entry)
            except ApiError as error:
                if error.code not in _OVERTAKEN and error.reason != "NOT_SEATED":
                    raise
                await self.shown({"version": version + 1})

    @property
    def has_duties(self) -> bool:
        signing = self._signing
        return signing.owes_commitment or signing.owes_opening_share or self._owes_entropy

    @property
    def _owes_entropy(self) -> bool:
        view = self._following.view
        if view["signed"] or view["status"] != "WAITING" or view["mySeat"] is None:
            return False
        return not view["seats"][view["mySeat"]]["addedEntropy"]

    async def _next_duty(self) -> Json | None:
        async with self._following.lock:
            if self._signing.owes_commitment:
                name, given = "commitSeat", await self._signing.commitment()
            elif self._signing.owes_opening_share:
                name, given = "addShare", {"proof": await self._signing.opening_share()}
            elif self._owes_entropy:
                name, given = "addEntropy", {"entropy": secrets.token_hex(16)}
            else:
                return None
        return await self.send(name, given)

    async def _play(
        self, move: str, text: str | None, seen_version: int, *, is_legal: bool = False
    ) -> Json:
        proof = None
        async with self._following.lock:
            view = self._following.view
            # A move for an earlier decision is still sent, so that the server can note it as late.
            is_current = self._following.waits.get(view["mySeat"], 0) <= seen_version
            signs = self._signing.signs and is_current
            # Any other move goes unsigned, so that its refusal gives no share away.
            is_legal = (is_legal and view["legalMoves"] != []) or _is_among(
                move, view["legalMoves"]
            )
            if signs and is_legal:
                proof = await self._signing.move(move, text, seen_version)
            elif signs and _is_among(move, view["optionalMoves"]):
                proof = await self._signing.optional_move(move, seen_version)
        given = {"move": move, "text": text, "seenVersion": seen_version}
        try:
            entry = await self.send("play", given, proof)
        except ApiError as error:
            if proof and not error.is_passing:
                await self._signing.note_answer()
            raise
        if proof and (entry["move"] or {}).get("notation") != move:
            message = f"Entry {entry['version']} has another move than the one that she signed."
            await self._witness.raise_alarm("SEAT_CHANGED", entry["version"], message)
        entry = await self.shown(entry)
        if proof:
            await self._signing.note_answer()
        return entry

    async def _send_again(self, earlier: Json) -> None:
        try:
            await self._play(
                earlier["move"], earlier["text"], earlier["seenVersion"], is_legal=True
            )
        except ApiError as error:
            if error.is_passing:
                raise
