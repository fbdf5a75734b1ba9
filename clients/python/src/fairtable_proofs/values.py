"""JSON in its canonical form, and the hashes that are built on it."""

import hashlib
import re
from typing import Any, Final, TypeGuard

import msgspec

Json = dict[str, Any]
"""An object from the server, with the schema's names."""

FIRST_FORMAT: Final = 1
NEWEST_FORMAT: Final = 3
"""The format in which events and records are written. Every earlier one is read too."""

ZEROS = "0" * 64
"""The hash and the public digest before entry 1."""

MALFORMED = (ValueError, TypeError, LookupError, AttributeError)
"""What reading JSON of the wrong shape raises."""

# The same as RFC 8785, and far faster, for ASCII keys, no floats and integers under 2**53.
canonical_json = msgspec.json.Encoder(order="sorted").encode

_HEXADECIMAL = re.compile("[0-9a-f]*")


def sha256_hex(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_hex(text: object, *, size: int) -> TypeGuard[str]:
    """Whether it spells `size` bytes in lower-case hexadecimal."""
    return isinstance(text, str) and len(text) == 2 * size and bool(_HEXADECIMAL.fullmatch(text))
