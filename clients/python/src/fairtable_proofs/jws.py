"""The compact JWS in which the server signs records and receipts."""

import base64
import hashlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple, Self

import msgspec

from fairtable_proofs.keys import is_signature
from fairtable_proofs.values import MALFORMED, Json, canonical_json

RECORD_TYPE = "fairtable-record+jws"
RECEIPT_TYPE = "fairtable-receipt+jws"
"""Each JWS has a `typ`, so that a receipt can't pass as a token or as a record's signature."""


class _Header(msgspec.Struct, forbid_unknown_fields=True):
    alg: Literal["EdDSA"]
    kid: str
    typ: str


class Jws(NamedTuple):
    """A compact JWS, taken apart. Trust nothing in it until `is_signed_by` says so."""

    type: str
    kid: str
    claims: Json
    signed_part: bytes
    signature: bytes

    @classmethod
    def read(cls, text: str) -> Self | None:
        """None for anything that a server would not write."""
        with suppress(*MALFORMED, RecursionError):
            head, payload, signature = map(from_base64url, text.split("."))
            header = msgspec.json.decode(head, type=_Header)
            claims = msgspec.json.decode(payload, type=Json)
            if canonical_json(claims) == payload:
                signed_part = text.rpartition(".")[0].encode()
                return cls(header.typ, header.kid, claims, signed_part, signature)
        return None

    def is_signed_by(self, jwk: Json, jws_type: str) -> bool:
        key = from_base64url(jwk["x"])
        return self.type == jws_type and is_signature(key, self.signed_part, self.signature)


def thumbprint(x: str) -> str:
    """The RFC 7638 id of an Ed25519 key. Raises `ValueError` unless `x` is 32 bytes."""
    if len(from_base64url(x)) != 32:
        raise ValueError("it is no Ed25519 key")
    members = canonical_json({"crv": "Ed25519", "kty": "OKP", "x": x})
    return base64url(hashlib.sha256(members).digest())


def by_thumbprint(jwks: Iterable[Json]) -> dict[str, Json]:
    """Works out each `kid` from its key, so that a key can't claim another key's id."""
    keys = {}
    for jwk in jwks:
        with suppress(*MALFORMED):
            keys[thumbprint(jwk["x"])] = jwk
    return keys


def base64url(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).rstrip(b"=").decode()


def from_base64url(text: str) -> bytes:
    content = base64.urlsafe_b64decode(text + "==")
    if base64url(content) != text:  # Otherwise one signature could be spelled in several ways.
        raise ValueError("it is not base64url")
    return content
