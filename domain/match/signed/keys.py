"""A player's secret, and all that follows from it. A server never holds any of this."""

import re
import secrets

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from domain.match.signed.shares import chain_from
from domain.match.signed.signatures import Statement
from domain.values import canonical_json

NONCE_BYTES = 16

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("ILO", "110")
_LENGTH = 28
"""Symbols of five bits each, so 140 bits."""
_GROUP = 4


class Secret:
    """The code that a player keeps. It has no readable `repr`, so that no log line can show it."""

    def __init__(self, code: str) -> None:
        """Takes it in any case, with or without spaces and dashes. Raises `ValueError`."""
        symbols = re.sub(r"[\s-]", "", code).upper().translate(_LOOKALIKES)
        if len(symbols) != _LENGTH or not set(symbols) <= set(_ALPHABET):
            raise ValueError(f"A secret has {_LENGTH} letters and digits, and no U.")
        self._symbols = symbols

    @classmethod
    def generate(cls) -> "Secret":
        return cls("".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH)))

    def reveal(self) -> str:
        return "-".join(self._symbols[at : at + _GROUP] for at in range(0, _LENGTH, _GROUP))

    def recovery_secret(self) -> str:
        """What `setRecoverySecret` and `recover` take. It tells nothing of her seats' keys."""
        return self._derive("fairtable-recovery").hex()

    def seat_keys(
        self, match_id: str, seed_commitment: str, seated_version: int, nonce: str | None
    ) -> "SeatKeys":
        """The server chooses all but the nonce, and could repeat them to get an old chain again."""
        seating = (match_id, seed_commitment, seated_version, nonce)
        return SeatKeys(
            self._derive("fairtable-seat-key", *seating),
            self._derive("fairtable-seat-shares", *seating),
        )

    def _derive(self, *purpose: object) -> bytes:
        function = HKDF(SHA256(), length=32, salt=None, info=canonical_json(purpose))
        return function.derive(self._symbols.encode())


class SeatKeys:
    """One seat's signing key and hash chain."""

    def __init__(self, private_key: bytes, last_share: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(private_key)
        self._chain = chain_from(last_share)
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.anchor = self._chain[0]

    def share(self, number: int) -> str:
        return self._chain[number]

    def sign(self, statement: Statement) -> str:
        return self._key.sign(statement.to_bytes()).hex()
