"""What a player signs, and which keys and signatures are accepted."""

import re
from enum import StrEnum
from typing import NamedTuple

from nacl.bindings import crypto_core_ed25519_is_valid_point
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from domain.values import Value, canonical_json, sha256_hex

_DOMAIN_TAG = "fairtable-seat-proof"
_NEUTRAL_POINT = "01" + "00" * 31
_HEXADECIMAL = re.compile("[0-9a-f]*")

NOTHING_SEEN = "0" * 64
"""The public digest before entry 1."""


class Action(StrEnum):
    ADD_SHARE = "addShare"
    PLAY = "play"
    RESIGN = "resign"


class Sight(Value, frozen=True, array_like=True):
    """One version of a match, as a signature names it."""

    version: int
    hash: str
    public_digest: str


class Statement(NamedTuple):
    """All that one signature covers. A move's words are left out, so that they can be erased."""

    match_id: str
    seat: int
    action: Action
    notation: str | None
    share: str | None
    seen: Sight

    def to_bytes(self) -> bytes:
        *deed, seen = self
        return canonical_json([_DOMAIN_TAG, *deed, seen.version, seen.hash, seen.public_digest])

    def is_signed(self, public_key: str, signature: str) -> bool:
        # Ed25519 libraries disagree on a signature whose R is the neutral point.
        if not is_hex(signature, size=64) or signature.startswith(_NEUTRAL_POINT):
            return False
        try:
            VerifyKey(bytes.fromhex(public_key)).verify(self.to_bytes(), bytes.fromhex(signature))
        except (BadSignatureError, ValueError):
            return False
        return True


def has_prime_order(public_key: bytes) -> bool:
    """Anyone can sign for a key of small order, so its owner could deny her moves. Under a key of
    mixed order, libraries disagree on which signatures hold.
    """
    return crypto_core_ed25519_is_valid_point(public_key)


def next_public_digest(previous: str, public_effects: bytes) -> str:
    """Runs over every entry, since a digest of the last alone could be met with an empty entry."""
    return sha256_hex((previous + sha256_hex(public_effects)).encode())


def is_hex(text: str, *, size: int) -> bool:
    """Whether it spells `size` bytes in the one accepted way."""
    return len(text) == 2 * size and _HEXADECIMAL.fullmatch(text) is not None
