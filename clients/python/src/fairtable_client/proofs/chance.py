"""The draws that a seed gives."""

import hmac
from collections.abc import Sequence

_SAMPLE_RANGE = 2**48


def draw(seed: bytes, stirred_by: Sequence[str], counter: str, n: int, bound: int) -> int | None:
    """`stirred_by` are the entropy digests, or the shares that count. None for a false bound."""
    if not 0 < bound <= _SAMPLE_RANGE:
        return None
    key = hmac.digest(seed, f"chance:{','.join(stirred_by)}".encode(), "sha256")
    attempt = 0
    while True:
        sample = int.from_bytes(hmac.digest(key, f"{counter}:{n}:{attempt}".encode(), "sha256")[:6])
        if sample < _SAMPLE_RANGE - _SAMPLE_RANGE % bound:
            return sample % bound
        attempt += 1
