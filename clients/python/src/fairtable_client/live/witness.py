"""Keeps what the server says of one match, and raises an alarm when it says otherwise."""

from typing import NoReturn

from fairtable_proofs.jws import RECEIPT_TYPE, Jws, by_thumbprint
from fairtable_proofs.values import Json, is_hex, sha256_hex

from fairtable_client.api import Api
from fairtable_client.errors import Alarm, AlarmReason
from fairtable_client.shelf import Shelf


class ServerKeys:
    """The server's public keys. They are stored, since it may drop one that signed a receipt."""

    def __init__(self, api: Api, shelf: Shelf) -> None:
        self._api = api
        self._shelf = shelf
        self._known: dict[str, Json] = {}

    async def find(self, kid: str) -> Json | None:
        return self._known.get(kid) or (await self.refresh()).get(kid)

    async def refresh(self) -> dict[str, Json]:
        kept = await self._shelf.items()
        for kid, jwk in by_thumbprint(await self._api.keys()).items():
            if kid not in kept:
                await self._shelf.set(kid, jwk)
                kept[kid] = jwk
        self._known = kept
        return kept


async def kept_receipts(shelf: Shelf) -> list[Json]:
    kept = await shelf.under("receipts").items()
    return sorted(kept.values(), key=lambda receipt: receipt["version"])


class Witness:
    """Checks what the server says of one match. `shelf` is that match's part of the store."""

    def __init__(self, match_id: str, shelf: Shelf, keys: ServerKeys) -> None:
        self.match_id = match_id
        self.shelf = shelf
        self.alarm: Alarm | None = None
        self.commitment = ""
        self._keys = keys
        self._told: dict[int, Json] = {}
        """The claims of the receipt for each version."""

    @property
    def latest_version(self) -> int:
        return max(self._told, default=0)

    async def remember(self) -> None:
        if kept := await self.shelf.get("alarm"):
            self.alarm = Alarm(kept["message"], kept["reason"], self.match_id, kept["version"])
        for receipt in await kept_receipts(self.shelf):
            if jws := Jws.read(receipt["receipt"]):
                self._told[receipt["version"]] = jws.claims

    async def raise_alarm(self, reason: AlarmReason, version: int | None, message: str) -> NoReturn:
        if self.alarm is None:
            self.alarm = Alarm(message, reason, self.match_id, version)
            await self.shelf.set(
                "alarm", {"reason": reason, "version": version, "message": message}
            )
        raise self.alarm

    async def see_commitment(self, shown: str, seed: str | None = None) -> None:
        self.commitment = self.commitment or await self.shelf.set_default("commitment", shown)
        if shown != self.commitment:
            message = f"The server had committed to the seed {self.commitment}, and now to another."
            await self.raise_alarm("COMMITMENT_CHANGED", None, message)
        if seed is not None and not (
            is_hex(seed, size=32) and sha256_hex(bytes.fromhex(seed)) == shown
        ):
            message = "The server revealed another seed than the one that it committed to."
            await self.raise_alarm("COMMITMENT_CHANGED", None, message)

    async def see_entry(self, entry: Json, entropy: str | None = None) -> None:
        """Checks an entry and keeps its receipt. `entropy` is what its command sent, if any."""
        version, claims = entry["version"], await self._genuine_claims(entry)
        before = self._told.setdefault(version, claims)
        same = ("hash", "publicEffectsDigest")
        has_changed = any(before.get(name) != claims.get(name) for name in same)
        if before is claims or has_changed:
            # The receipt of the first history must survive one that has the same hash.
            mark = "-again" if has_changed and before["hash"] == claims["hash"] else ""
            kept = {name: entry[name] for name in ("version", "hash", "receipt")}
            await self.shelf.set(f"receipts/{version}-{entry['hash']}{mark}", kept)
        await self.see_commitment(claims.get("seedCommitment", ""))
        if has_changed:
            message = f"Entry {version} is not the one that the server showed before."
            await self.raise_alarm("HISTORY_CHANGED", version, message)
        if entropy is not None:
            await self.shelf.set(f"entropy/{entropy}", entropy)
            if claims.get("entropyDigest") != sha256_hex(entropy.strip().encode()):
                message = f"Entry {version} has other entropy than she sent."
                await self.raise_alarm("SEAT_CHANGED", version, message)

    async def _genuine_claims(self, entry: Json) -> Json:
        jws = Jws.read(entry["receipt"])
        key = await self._keys.find(jws.kid) if jws else None
        due = {"matchId": self.match_id} | {
            name: entry[name] for name in ("version", "hash", "seat")
        }
        due["move"] = entry["move"] and entry["move"]["notation"]
        if entry["publicEffects"] is not None:
            due["publicEffectsDigest"] = sha256_hex(entry["publicEffects"].encode())
        claims = jws.claims if jws and key and jws.is_signed_by(key, RECEIPT_TYPE) else {}
        if not due.items() <= claims.items():
            message = f"Entry {entry['version']} came without the server's receipt for it."
            await self.raise_alarm("BAD_RECEIPT", entry["version"], message)
        return claims
