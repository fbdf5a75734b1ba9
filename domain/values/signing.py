"""Ed25519 keys, with which the server signs tokens, receipts and records."""

from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from fairtable_proofs.jws import base64url, from_base64url, thumbprint
from fairtable_proofs.values import canonical_json
from nacl.bindings import crypto_sign, crypto_sign_BYTES, crypto_sign_seed_keypair

from domain.values import Value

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
        return cls.from_x(base64url(key.public_bytes_raw()))

    @classmethod
    def from_x(cls, x: str) -> "PublicKey":
        """Raises `ValueError` unless `x` is 32 bytes in base64url."""
        return cls(kid=thumbprint(x), x=x)

    def verifier(self) -> Ed25519PublicKey:
        return Ed25519PublicKey.from_public_bytes(from_base64url(self.x))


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
        """Reads a key. Raises `ValueError` for anything but an unencrypted Ed25519 private key."""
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

    def header(self, jws_type: str) -> str:
        """The first part of each JWS of that type."""
        return _header(self.public.kid, jws_type)

    def sign(self, jws_type: str, claims: object) -> str:
        """Signs claims as a compact JWS, always in the same way. `jws_type` says what it is for."""
        signed_part = f"{self.header(jws_type)}.{base64url(canonical_json(claims))}"
        signature = crypto_sign(signed_part.encode(), self._pair)[:crypto_sign_BYTES]
        return f"{signed_part}.{base64url(signature)}"


@cache
def _header(kid: str, jws_type: str) -> str:
    return base64url(canonical_json({"alg": ALGORITHM, "kid": kid, "typ": jws_type}))
