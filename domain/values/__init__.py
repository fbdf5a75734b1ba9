"""The base of all plain data, and its one canonical form."""

import hashlib

import msgspec


class Value(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """Immutable data without floats or dict fields, so that it has a canonical form and a type."""


def doc(description: str) -> msgspec.Meta:
    """Describes a field in the API: `seat: Annotated[int, doc("Who moved.")]`."""
    return msgspec.Meta(description=description)


# Equal to RFC 8785 for ASCII keys, no floats and integers under 2**53, and far faster.
canonical_json = msgspec.json.Encoder(order="sorted").encode


def sha256_hex(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
