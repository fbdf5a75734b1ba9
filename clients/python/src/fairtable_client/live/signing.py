"""One player's part in a signed match: the signer, with what it must keep on the device."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_hex

from fairtable_proofs.keys import NONCE_BYTES, Action
from fairtable_proofs.signer import Contradiction, SecretMissing, Signer
from fairtable_proofs.values import Json

from fairtable_client.errors import SecretError
from fairtable_client.keyring import Keyring
from fairtable_client.live.witness import Witness


class Signing:
    def __init__(self, player_id: str, witness: Witness, keyring: Keyring) -> None:
        self._witness = witness
        self._shelf = witness.shelf
        self._keyring = keyring
        self._signer = Signer(witness.match_id, player_id)
        self._kept_key: str | None = None

    @property
    def signs(self) -> bool:
        return self._signer.signs

    @property
    def owes_commitment(self) -> bool:
        return self._signer.owes_commitment

    @property
    def owes_opening_share(self) -> bool:
        return self._signer.owes_opening_share

    async def follow(self, entry: Json) -> None:
        signer, version = self._signer, entry["version"]
        if entry["publicEffects"] is None:
            if signer.seating.is_signed:
                message = "An entry of a signed match came without its public effects."
                await self._witness.raise_alarm("BAD_RECEIPT", version, message)
            return
        owed_commitment = signer.owes_commitment
        async with self._alarming():
            signer.witness(version, entry["hash"], entry["publicEffects"].encode())
        if not signer.signs:
            return
        if owed_commitment and signer.own.public_key:
            await self._check_commitment()
        is_own_move = entry["by"] == "PLAYER" and entry["seat"] == signer.seat and entry["move"]
        if is_own_move and signer.own.signed_version != version:
            message = f"Entry {version} is a move in this player's name, without a signature."
            await self._witness.raise_alarm("SEAT_CHANGED", version, message)

    async def check_seat(self, view: Json) -> None:
        """For the latest view. A server that dropped `signs` could make the seat's moves itself."""
        if view["mySeat"] is None:
            return
        is_elsewhere = self.signs and view["mySeat"] != self._signer.seat
        if is_elsewhere or (not self.signs and await self._shelf.get("signs")):
            message = "The player asked to sign, but the log doesn't have that seat as signing."
            await self._witness.raise_alarm("SEAT_CHANGED", view["version"], message)

    async def commitment(self) -> Json:
        name = f"nonces/{self._signer.own.seated_version}"
        await self._shelf.set("signs", True)
        nonce = await self._shelf.set_default(name, token_hex(NONCE_BYTES))
        self._signer.secrets = [await self._keyring.current()]
        return self._signer.commitment(nonce)

    async def opening_share(self) -> Json:
        return await self._prove(Action.ADD_SHARE, None, self._signer.version)

    async def resignation(self) -> Json:
        return await self._prove(Action.RESIGN, None, self._signer.version)

    async def move(self, notation: str, text: str | None, seen_version: int) -> Json:
        proof = await self._prove(Action.PLAY, notation, seen_version)
        kept = {"move": notation, "text": text, "seenVersion": seen_version}
        await self._shelf.set("unanswered", kept)
        return proof

    async def optional_move(self, notation: str, seen_version: int) -> Json:
        return await self._prove(Action.OPTIONAL_MOVE, notation, seen_version)

    async def unanswered_move(self) -> Json | None:
        """The move signed for this decision. Given a second one, the server could pick either."""
        since = self._signer.seating.waits.get(self._signer.seat)
        kept = await self._shelf.get("unanswered") if since is not None else None
        return kept if kept and kept["seenVersion"] >= since else None

    async def note_answer(self) -> None:
        await self._shelf.delete("unanswered")

    async def _prove(self, action: Action, move: str | None, seen: int) -> Json:
        async with self._alarming():
            # What is due is settled before anything is awaited, since an entry may arrive then.
            due = self._signer.due(action, move, seen)
            await self._load_keys()
            proof = self._signer.sign(due)
        kept = {
            "action": action.value,
            "move": move,
            "seenVersion": seen,
            "seenHash": due.statement.seen_hash,
        }
        await self._shelf.set(f"signed/{proof['signature']}", kept)
        if self._witness.alarm:
            raise self._witness.alarm
        return proof

    async def _check_commitment(self) -> None:
        seated = self._signer.own.seated_version
        if (sent := await self._shelf.get(f"nonces/{seated}")) is None:
            return  # Another of the player's devices committed.
        kept_key = await self._shelf.get(f"seatKeys/{seated}")
        if kept_key != self._signer.own.public_key:
            await self._load_keys()
        async with self._alarming():
            self._signer.check_commitment(sent, kept_key)

    async def _load_keys(self) -> None:
        """Keeps the public key too, since its secret may be gone once the match is over."""
        own = self._signer.own
        if self._kept_key != own.public_key:
            self._signer.secrets = await self._keyring.all()
            if keys := self._signer.find_keys():
                await self._shelf.set(f"seatKeys/{own.seated_version}", keys.public_key)
                self._kept_key = keys.public_key

    @asynccontextmanager
    async def _alarming(self) -> AsyncIterator[None]:
        try:
            yield
        except Contradiction as found:
            await self._witness.raise_alarm(found.reason, self._signer.version, str(found))
        except SecretMissing:
            message = "No secret on this device made the seat's key. Import that one, or resign."
            raise SecretError(message, "MISSING") from None
