"""The base of all plain data, and its one canonical form."""

import hashlib

import msgspec


class Value(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """Immutable data.

    It has no floats or dicts, so it has one canonical JSON form and an API type.
    """


def doc(description: str) -> msgspec.Meta:
    """Describes a field in the API: `seat: Annotated[int, doc("Who moved.")]`."""
    return msgspec.Meta(description=description)


# The same as RFC 8785, and far faster, for ASCII keys, no floats and integers under 2**53.
canonical_json = msgspec.json.Encoder(order="sorted").encode


def sha256_hex(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
