"""Checks the players' signatures in a record, and the shares that came with them."""

from collections.abc import Mapping

from fairtable_proofs.findings import Flaw, Flawed
from fairtable_proofs.keys import Statement, is_sound_key
from fairtable_proofs.seating import Seating, SigningSeat, next_public_digest
from fairtable_proofs.values import ZEROS, Json, canonical_json

_OLDEST_SIGHT = 65


class PlayersProofs:
    """Check each entry before `seating` follows it."""

    def __init__(
        self,
        record: Json,
        seating: Seating,
        notations: Mapping[int, str],
        public_effects: Mapping[int, bytes],
    ) -> None:
        self._record = record
        self._view: Json | None = record["view"]
        self._seating = seating
        self._notations = notations
        self._public_effects = public_effects
        self._last_mover: int | None = None
        self._digests = [ZEROS]
        """The public digest at each version, as far as every effect is known to be public."""
        self.unchecked = 0
        """Signatures that a record from before the end hides, or whose move it doesn't spell."""

    def check(self, version: int, content: Json) -> None:
        seat, effects = content["seat"], content["effects"]
        proof = content.get("proof") if self._view else content["command"].get("proof")
        accepted = [effect for effect in effects if effect["type"] == "ProofAccepted"]
        added = [effect for effect in effects if effect["type"] == "ShareAdded"]
        signer = self._seating.signers.get(seat)
        is_own_move = content["by"] == "PLAYER" and content["move"] is not None
        if proof or accepted or added or (signer and is_own_move):
            if signer is None or [effect["seat"] for effect in accepted] != [seat]:
                raise _unsigned(version)
            self._check_proof(version, content, signer, proof, accepted[0], added)
        if content["move"] is not None and not _is_optional(content):
            self._last_mover = seat
        is_spectators = self._view and self._view["seat"] is None and not self._view["seesAll"]
        starts = any(effect["type"] == "MatchStarted" for effect in effects)
        public = self._public_effects.get(version)
        if public is None and (is_spectators or not (self._seating.has_started or starts)):
            public = canonical_json(effects)
        if public is not None:
            self._digests.append(next_public_digest(self._digests[-1], public))

    def _check_proof(
        self,
        version: int,
        content: Json,
        signer: SigningSeat,
        proof: Json | None,
        accepted: Json,
        added: list[Json],
    ) -> None:
        seat, seen, digest = (
            content["seat"],
            accepted["signedOnVersion"],
            accepted["signedOnDigest"],
        )
        action, oldest = self._action(content, signer)
        if oldest is None or not max(oldest, version - _OLDEST_SIGHT, 1) <= seen < version:
            raise _unsigned(version)
        if added and not signer.is_next_share(added[0]["shareValue"]):
            raise Flawed(
                Flaw.WRONG_SHARE,
                version,
                f"Entry {version} has a share that is not seat {seat}'s next.",
            )
        if seen < len(self._digests) and digest != self._digests[seen]:
            raise _unsigned(version)
        is_due = action in ("addShare", "play") and signer.next_share
        share = self._share(version, seat, added, is_due=is_due)
        if (
            proof is None
            and self._view
            and not self._view["seesAll"]
            and self._view["seat"] != seat
        ):
            self.unchecked += 1
            return
        if proof is None or proof["seenVersion"] != seen:
            raise _unsigned(version)
        if proof.get("share") != share:
            raise Flawed(
                Flaw.WRONG_SHARE,
                version,
                f"Entry {version} logs another share than the one that was signed.",
            )
        move = None
        if action in ("play", "optionalMove"):
            move = self._notations.get(version) if self._view else content["command"]["notation"]
            if move is None and self._view:
                self.unchecked += 1
                return
        seen_hash = self._record["entries"][seen - 1]["hash"]
        statement = Statement(
            self._record["matchId"], seat, action, move, share, seen, seen_hash, digest
        )
        key = signer.public_key or ""
        if not is_sound_key(key) or not statement.is_signed(key, proof["signature"]):
            raise _unsigned(version)

    def _action(self, content: Json, signer: SigningSeat) -> tuple[str, int | None]:
        """What the player signed for, and the oldest version that the proof may name."""
        resigns = any(effect["type"] == "PlayerResigned" for effect in content["effects"])
        if resigns and content["move"] is None:
            return "resign", signer.signed_version
        if not self._seating.has_started:
            return "addShare", self._seating.frozen_version
        if _is_optional(content):
            return "optionalMove", self._seating.oldest_for_optional_move(content["seat"])
        return "play", self._seating.waits.get(content["seat"])

    def _share(self, version: int, seat: int, added: list[Json], *, is_due: object) -> str | None:
        if [effect["seat"] for effect in added] != ([seat] if is_due else []):
            raise Flawed(
                Flaw.WRONG_SHARE, version, f"Entry {version} lacks the share that was due."
            )
        if not added:
            return None
        counts = self._last_mover != seat or list(self._seating.waits) != [seat]
        # Before the end, a hidden move doesn't show whose move was the latest.
        if self._view is None and added[0]["shareCounts"] != counts:
            message = f"Entry {version} is wrong about whether its share counts."
            raise Flawed(Flaw.WRONG_SHARE, version, message)
        return str(added[0]["shareValue"])


def _is_optional(content: Json) -> bool:
    return any(effect["type"] == "OptionalMoveMade" for effect in content["effects"])


def _unsigned(version: int) -> Flawed:
    message = f"Entry {version} lacks its player's signature on this history."
    return Flawed(Flaw.BAD_PLAYER_SIGNATURE, version, message)
