"""The draws and salts that a seed gives."""

import hmac
from collections.abc import Sequence

# 48 bits, so that a verifier in JavaScript needs no big integers.
_SAMPLE_BYTES = 6
_SAMPLE_RANGE = 256**_SAMPLE_BYTES


def salt(seed: bytes, version: int) -> bytes:
    """What an entry's body is hashed with, so that its hash can be shown in mid-match."""
    return _mac(seed, f"salt:{version}")


def chance_key(seed: bytes, stirred_by: Sequence[str]) -> bytes:
    """What draws follow from. `stirred_by` are the entropy digests, or the shares that count."""
    return _mac(seed, "chance:" + ",".join(stirred_by))


def draw(key: bytes, counter: str, n: int, bound: int) -> int:
    """Uniform in `range(bound)`."""
    if not 0 < bound <= _SAMPLE_RANGE:
        raise ValueError(f"A draw needs 1 to 2**48 options, not {bound}.")
    unbiased_below = _SAMPLE_RANGE - _SAMPLE_RANGE % bound
    attempt = 0
    while True:
        sample = int.from_bytes(_mac(key, f"{counter}:{n}:{attempt}")[:_SAMPLE_BYTES])
        if sample < unbiased_below:
            return sample % bound
        attempt += 1


def _mac(key: bytes, message: str) -> bytes:
    return hmac.digest(key, message.encode(), "sha256")
