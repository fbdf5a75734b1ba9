"""One player's part in a signed match, by the rules in docs/signed-matches.md.

It takes no summary from the server. Her seat, her turn, her next share and the public digest all
follow from the entries, so a signature on a false history is of no use to the server.
"""

import json
import secrets

from fairtable_client.errors import SecretError
from fairtable_client.keyring import Keyring
from fairtable_client.live.witness import Witness
from fairtable_client.proofs.keys import SeatKeys, Secret, Statement
from fairtable_client.proofs.seating import Seating, Signer, WrongShare, next_public_digest
from fairtable_client.values import ZEROS, Json


class Signing:
    def __init__(self, player_id: str, witness: Witness, keyring: Keyring) -> None:
        self._player_id = player_id
        self._witness = witness
        self._shelf = witness.shelf
        self._keyring = keyring
        self._seating = Seating()
        self._sights = [(ZEROS, ZEROS)]
        """The hash and the public digest of each version."""
        self._keys: SeatKeys | None = None

    @property
    def signs(self) -> bool:
        return self._seat in self._seating.signers

    @property
    def owes_commitment(self) -> bool:
        return self._seating.owes_commitment(self._seat)

    @property
    def owes_opening_share(self) -> bool:
        return self._seating.owes_opening_share(self._seat)

    async def follow(self, entry: Json) -> None:
        if entry["publicEffects"] is None:
            if self._seating.is_signed:
                message = "An entry of a signed match came without its public effects."
                await self._witness.raise_alarm("BAD_RECEIPT", entry["version"], message)
            return
        version, effects = entry["version"], json.loads(entry["publicEffects"])
        digest = next_public_digest(self._sights[-1][1], entry["publicEffects"].encode())
        self._sights.append((entry["hash"], digest))
        owed_commitment, before = self.owes_commitment, self._seating.signers.get(self._seat)
        try:
            self._seating.follow(effects)
        except WrongShare as error:
            await self._witness.raise_alarm("WRONG_SHARE", version, str(error))
        if not self.signs:
            return
        if self._signer is not before:
            self._keys = None
        elif owed_commitment and self._signer.public_key:
            await self._check_commitment()
        is_her_move = entry["by"] == "PLAYER" and entry["seat"] == self._seat and entry["move"]
        if is_her_move and self._signer.signed_version != version:
            message = f"Entry {version} is a move in her name, without her signature."
            await self._witness.raise_alarm("SEAT_CHANGED", version, message)

    async def check_seat(self, view: Json) -> None:
        """For the latest view. A server that dropped `signs` could make her moves itself."""
        if view["mySeat"] is None:
            return
        is_elsewhere = self.signs and view["mySeat"] != self._seat
        if is_elsewhere or (not self.signs and await self._shelf.get("signs")):
            message = "She asked to sign, but the log doesn't have her seat as signing."
            await self._witness.raise_alarm("SEAT_CHANGED", view["version"], message)

    async def commitment(self) -> Json:
        name = f"nonces/{self._signer.seated_version}"
        await self._shelf.set("signs", True)
        nonce = await self._shelf.set_default(name, secrets.token_hex(16))
        keys = self._keys_from(await self._keyring.current(), nonce)
        return {"publicKey": keys.public_key, "anchor": keys.anchor, "nonce": nonce}

    async def opening_share(self) -> Json:
        return await self._prove("addShare", None, self._seating.version)

    async def resignation(self) -> Json:
        return await self._prove("resign", None, self._seating.version)

    async def move(self, notation: str, text: str | None, seen_version: int) -> Json:
        if self._seating.waits.get(self._seat, seen_version + 1) > seen_version:
            message = "The server offers her a move, but the log doesn't wait for her."
            await self._witness.raise_alarm("NOT_ASKED", self._seating.version, message)
        proof = await self._prove("play", notation, seen_version)
        kept = {"move": notation, "text": text, "seenVersion": seen_version}
        await self._shelf.set("unanswered", kept)
        return proof

    async def unanswered_move(self) -> Json | None:
        """What she signed for this decision. Given a second move, the server could pick either."""
        since = self._seating.waits.get(self._seat)
        kept = await self._shelf.get("unanswered") if since is not None else None
        return kept if kept and kept["seenVersion"] >= since else None

    async def note_answer(self) -> None:
        await self._shelf.delete("unanswered")

    async def _prove(self, action: str, move: str | None, seen: int) -> Json:
        # These are read before anything is awaited, since an entry may arrive meanwhile.
        seat, number = self._seat, None if action == "resign" else self._signer.next_share
        keys = await self._own_keys()
        share = None if number is None else keys.share(number)
        statement = Statement(
            self._witness.match_id, seat, action, move, share, seen, *self._sights[seen]
        )
        signature = keys.sign(statement)
        kept = {
            "action": action,
            "move": move,
            "seenVersion": seen,
            "seenHash": statement.seen_hash,
        }
        await self._shelf.set(f"signed/{signature}", kept)
        if self._witness.alarm:
            raise self._witness.alarm
        return {"seenVersion": seen, "share": share, "signature": signature}

    async def _check_commitment(self) -> None:
        seated, version = self._signer.seated_version, self._seating.version
        sent = await self._shelf.get(f"nonces/{seated}")
        if sent is None:
            return  # Another device of hers committed.
        # The key is kept, since the secret that made it may be gone once the match is over.
        is_known = await self._shelf.get(f"seatKeys/{seated}") == self._signer.public_key
        if not is_known and not await self._find_keys():
            message = "The server logged another commitment than the one that she sent."
            await self._witness.raise_alarm("SEAT_CHANGED", version, message)
        if sent != self._signer.nonce:
            message = (
                "Her seat was committed before. If another device of hers did it, accept that."
            )
            await self._witness.raise_alarm("COMMITTED_ELSEWHERE", version, message)

    async def _own_keys(self) -> SeatKeys:
        if keys := self._keys or await self._find_keys():
            return keys
        message = "No secret on this device made her seat's key. Import hers, or resign."
        raise SecretError(message, "MISSING")

    async def _find_keys(self) -> SeatKeys | None:
        signer = self._signer
        for secret in await self._keyring.all():
            keys = self._keys_from(secret, signer.nonce)
            if (keys.public_key, keys.anchor) == (signer.public_key, signer.anchor):
                await self._shelf.set(f"seatKeys/{signer.seated_version}", keys.public_key)
                self._keys = keys
        return self._keys

    def _keys_from(self, secret: Secret, nonce: str | None) -> SeatKeys:
        witness, seated = self._witness, self._signer.seated_version
        return secret.seat_keys(witness.match_id, witness.commitment, seated, nonce)

    @property
    def _seat(self) -> int:
        """-1 if she has none."""
        seat = self._seating.seat_of(self._player_id)
        return -1 if seat is None else seat

    @property
    def _signer(self) -> Signer:
        return self._seating.signers[self._seat]
