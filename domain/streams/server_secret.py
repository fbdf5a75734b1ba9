"""Ids that are the same on every replica, so a retried command meets the database's unique key."""

import hmac
import re
import unicodedata
from functools import lru_cache
from uuid import UUID

from fairtable_proofs.values import canonical_json

from domain.values.spelling import ALPHABET, spelled

_INVITE_LENGTH = 12
_INVITE_GROUP = 4
_REMEMBERED_CODES = 4096


class ServerSecret:
    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self.invite_code = lru_cache(_REMEMBERED_CODES)(self._invite_code)

    def derive_id(self, purpose: str, *parts: str) -> str:
        return str(UUID(bytes=self._derive(purpose, *parts)[:16], version=4))

    def digest(self, purpose: str, text: str) -> str:
        return self._derive(purpose, text).hex()

    def _invite_code(self, match_id: str, changes: int = 0) -> str:
        """A match's invite code after so many changes: 55 bits, in three groups of four."""
        parts = (match_id, str(changes)) if changes else (match_id,)
        return _grouped(spelled(self._derive("invite", *parts), _INVITE_LENGTH))

    def _derive(self, *parts: str) -> bytes:
        return hmac.digest(self._secret, canonical_json(parts), "sha256")


def tidy_invite_code(typed: str) -> str | None:
    """The code as it was issued, whatever its case, spaces and dashes. None if it can't be one."""
    symbols = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()
    if len(symbols) != _INVITE_LENGTH or not set(symbols) <= set(ALPHABET):
        return None
    return _grouped(symbols)


def _grouped(symbols: str) -> str:
    return "-".join(
        symbols[at : at + _INVITE_GROUP] for at in range(0, len(symbols), _INVITE_GROUP)
    )
