"""The server's signatures, on records and on receipts."""

import base64
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Self

from fairtable_client.proofs.keys import is_signature
from fairtable_client.values import MALFORMED, Json, canonical

RECORD_TYPE = "fairtable-record+jws"
RECEIPT_TYPE = "fairtable-receipt+jws"


class Jws(NamedTuple):
    kid: str
    header: Json
    claims: Json
    signed_part: bytes
    signature: bytes

    @classmethod
    def read(cls, text: str) -> Self | None:
        with suppress(*MALFORMED, RecursionError):
            header, payload, signature = map(_decode, text.split("."))
            fields, claims = dict(json.loads(header)), dict(json.loads(payload))
            if canonical(claims) == payload:
                signed_part = text.rpartition(".")[0].encode()
                return cls(str(fields["kid"]), fields, claims, signed_part, signature)
        return None

    def is_signed_by(self, jwk: Json, kind: str) -> bool:
        is_of_kind = self.header == {"alg": "EdDSA", "kid": self.kid, "typ": kind}
        return is_of_kind and is_signature(_decode(jwk["x"]), self.signed_part, self.signature)


def by_thumbprint(jwks: Iterable[Json]) -> dict[str, Json]:
    """Works out each `kid` from its key, so that a key can't claim another key's id."""
    keys = {}
    for jwk in jwks:
        with suppress(*MALFORMED):
            if len(_decode(jwk["x"])) == 32:
                members = canonical({"crv": "Ed25519", "kty": "OKP", "x": jwk["x"]})
                keys[_encode(hashlib.sha256(members).digest())] = jwk
    return keys


def _encode(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).decode().rstrip("=")


def _decode(text: str) -> bytes:
    content = base64.urlsafe_b64decode(text + "==")
    if _encode(content) != text:
        raise ValueError("Expected base64url without padding or stray bits.")
    return content
