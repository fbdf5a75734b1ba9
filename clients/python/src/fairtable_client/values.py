"""JSON, and the hashes that docs/record.md builds on it."""

import hashlib
import json
from typing import Any

Json = dict[str, Any]
"""An object from the server, with the schema's names."""

ZEROS = "0" * 64
"""The hash and the public digest before entry 1."""

MALFORMED = (ValueError, TypeError, LookupError, AttributeError)
"""What reading JSON of the wrong shape raises."""


def canonical(value: Any) -> bytes:
    """RFC 8785, for ASCII field names and integers."""
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_hex(text: object, *, size: int) -> bool:
    """Whether it spells `size` bytes in lower-case hexadecimal."""
    return isinstance(text, str) and len(text) == 2 * size and not text.strip("0123456789abcdef")


def schema_names(fields: Json) -> Json:
    """Turns keyword arguments such as `clock_seconds` into fields such as `clockSeconds`."""
    words = ((name.split("_"), value) for name, value in fields.items())
    return {first + "".join(map(str.title, rest)): value for (first, *rest), value in words}
