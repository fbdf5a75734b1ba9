"""A player's secret, the keys and shares that derive from it, and what she signs."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

from nacl.bindings import crypto_core_ed25519_is_valid_point
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

from fairtable_proofs.values import canonical_json, is_hex

SHARES_IN_A_CHAIN = 1024
NONCE_BYTES = 16
_SYMBOLS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_SECRET_LENGTH = 28
_AS_MEANT = str.maketrans("ILO", "110", "-")


class Action(StrEnum):
    ADD_SHARE = "addShare"
    PLAY = "play"
    OPTIONAL_MOVE = "optionalMove"
    RESIGN = "resign"


class Statement(NamedTuple):
    """All that one signature covers. A move's words are left out, so that they can be erased."""

    match_id: str
    seat: int
    action: str
    move: str | None
    share: str | None
    seen_version: int
    seen_hash: str
    public_digest: str

    def to_bytes(self) -> bytes:
        return canonical_json(["fairtable-seat-proof", *self])

    def is_signed(self, public_key: str, signature: str) -> bool:
        """The key must have passed `is_sound_key`, which is too slow to repeat for each move."""
        if not is_hex(signature, size=64) or not is_hex(public_key, size=32):
            return False
        return is_signature(bytes.fromhex(public_key), self.to_bytes(), bytes.fromhex(signature))


class SeatKeys:
    """What one secret gives for one seat of one match."""

    def __init__(self, private_key: bytes, last_share: bytes) -> None:
        self._key = SigningKey(private_key)
        self._chain = [last_share]
        for _ in range(SHARES_IN_A_CHAIN):
            self._chain.append(hashlib.sha256(self._chain[-1]).digest())
        self.public_key = bytes(self._key.verify_key).hex()
        self.anchor = self.share(0)

    def share(self, number: int) -> str:
        """Each share hashes to the one before it, and share 1 to the anchor."""
        return self._chain[SHARES_IN_A_CHAIN - number].hex()

    def sign(self, statement: Statement) -> str:
        return self._key.sign(statement.to_bytes()).signature.hex()


@dataclass(frozen=True)
class Secret:
    """The code that a player keeps: 28 symbols of five bits each. Its `repr` hides them."""

    symbols: str = field(repr=False)

    @classmethod
    def generate(cls) -> Self:
        return cls("".join(secrets.choice(_SYMBOLS) for _ in range(_SECRET_LENGTH)))

    @classmethod
    def read(cls, typed: str) -> Self:
        """Takes it in any case, with or without spaces and dashes. Raises `ValueError`."""
        symbols = "".join(typed.split()).upper().translate(_AS_MEANT)
        if len(symbols) != _SECRET_LENGTH or symbols.strip(_SYMBOLS):
            raise ValueError(
                f"A secret has {_SECRET_LENGTH} letters and digits, in groups of four."
            )
        return cls(symbols)

    def __str__(self) -> str:
        return "-".join(self.symbols[start : start + 4] for start in range(0, _SECRET_LENGTH, 4))

    @property
    def recovery(self) -> str:
        """What `setRecoverySecret` and `recover` take. It reveals nothing of the seats' keys."""
        return self._derive("fairtable-recovery").hex()

    def seat_keys(
        self, match_id: str, seed_commitment: str, seated_version: int, nonce: str | None
    ) -> SeatKeys:
        """The server chooses all but the nonce, and could repeat them to get an old chain again."""
        seat = (match_id, seed_commitment, seated_version, nonce)
        return SeatKeys(
            self._derive("fairtable-seat-key", *seat), self._derive("fairtable-seat-shares", *seat)
        )

    def _derive(self, *info: object) -> bytes:
        """The first block of HKDF-SHA256, without a salt."""
        key = hmac.digest(bytes(32), self.symbols.encode(), "sha256")
        return hmac.digest(key, canonical_json(info) + b"\x01", "sha256")


def earlier_share(share: str, steps: int) -> str:
    """The share, or the anchor, that comes `steps` before this one."""
    link = bytes.fromhex(share)
    for _ in range(steps):
        link = hashlib.sha256(link).digest()
    return link.hex()


def is_sound_key(public_key: str) -> bool:
    """Whether it is the canonical encoding of a point of prime order.

    Anyone can sign for a key of small order, so its owner could deny their own moves. Under a key
    of mixed order, libraries disagree on which signatures hold.
    """
    return is_hex(public_key, size=32) and crypto_core_ed25519_is_valid_point(
        bytes.fromhex(public_key)
    )


def is_signature(public_key: bytes, message: bytes, signature: bytes) -> bool:
    """libsodium checks without the cofactor, and refuses a large S and a neutral R."""
    try:
        VerifyKey(public_key).verify(message, signature)
    except CryptoError:
        return False
    return True
