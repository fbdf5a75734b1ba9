"""Ed25519 keys, and the compact JWS that receipts and records are signed in."""

import base64
import hashlib
from functools import cache
from typing import Literal

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from nacl.bindings import crypto_sign, crypto_sign_BYTES, crypto_sign_seed_keypair

from domain.values import Value, canonical_json

ALGORITHM = "EdDSA"


class PublicKey(Value, frozen=True):
    """A JWK. Its `kid` is its RFC 7638 thumbprint."""

    kid: str
    x: str
    kty: str = "OKP"
    crv: str = "Ed25519"
    alg: str = ALGORITHM
    use: str = "sig"

    @classmethod
    def of(cls, key: Ed25519PublicKey) -> "PublicKey":
        x = _base64url(key.public_bytes_raw())
        members = canonical_json({"crv": "Ed25519", "kty": "OKP", "x": x})
        return cls(kid=_base64url(hashlib.sha256(members).digest()), x=x)

    @classmethod
    def from_x(cls, x: str) -> "PublicKey":
        """Raises `ValueError` unless `x` is 32 bytes in base64url."""
        return cls.of(Ed25519PublicKey.from_public_bytes(_from_base64url(x)))

    def verifier(self) -> Ed25519PublicKey:
        return Ed25519PublicKey.from_public_bytes(_from_base64url(self.x))


class SigningKey:
    def __init__(self, private: Ed25519PrivateKey) -> None:
        self._private = private
        # libsodium gives the same signatures as `cryptography`, and sooner.
        _, self._pair = crypto_sign_seed_keypair(private.private_bytes_raw())
        self.public = PublicKey.of(private.public_key())

    @classmethod
    def generate(cls) -> "SigningKey":
        return cls(Ed25519PrivateKey.generate())

    @classmethod
    def from_pem(cls, pem: str) -> "SigningKey":
        """Raises `ValueError` for anything but an unencrypted Ed25519 private key."""
        try:
            private = serialization.load_pem_private_key(pem.encode(), password=None)
        except TypeError as error:
            raise ValueError("it is protected by a password") from error
        except ValueError as error:
            raise ValueError("it holds no private key in PEM form") from error
        if not isinstance(private, Ed25519PrivateKey):
            raise ValueError("it is not an Ed25519 key")
        return cls(private)

    def to_pem(self) -> str:
        return self._private.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        ).decode()

    def sign(self, jws_type: str, claims: object) -> str:
        """The same claims always give the same JWS. `jws_type` says what it may be used as."""
        signed_part = f"{_header(self.public.kid, jws_type)}.{_base64url(canonical_json(claims))}"
        signature = crypto_sign(signed_part.encode(), self._pair)[:crypto_sign_BYTES]
        return f"{signed_part}.{_base64url(signature)}"


@cache
def _header(kid: str, jws_type: str) -> str:
    return _base64url(canonical_json({"alg": ALGORITHM, "kid": kid, "typ": jws_type}))


class _Header(Value, frozen=True):
    alg: Literal["EdDSA"]
    kid: str
    typ: str


class Jws(Value, frozen=True):
    """A compact JWS, taken apart. Trust nothing in it until `is_signed_by` says so."""

    type: str
    kid: str
    payload: bytes
    signed_part: bytes
    signature: bytes

    @classmethod
    def parse(cls, compact: str) -> "Jws":
        """Raises `ValueError` for anything that `SigningKey.sign` would not write."""
        head, payload, signature = map(_from_base64url, compact.split(".", 2))
        header = msgspec.json.decode(head, type=_Header)
        return cls(header.typ, header.kid, payload, compact.rpartition(".")[0].encode(), signature)

    def is_signed_by(self, key: PublicKey) -> bool:
        try:
            key.verifier().verify(self.signature, self.signed_part)
        except (InvalidSignature, ValueError):
            return False
        return True


def _from_base64url(text: str) -> bytes:
    data = base64.urlsafe_b64decode(text + "==")
    if _base64url(data) != text:  # Otherwise one signature could be spelled in several ways.
        raise ValueError("it is not base64url")
    return data


def _base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()
