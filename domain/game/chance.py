"""Draws and salts, all derived from one committed seed."""

import hmac
from collections.abc import Sequence
from enum import StrEnum
from typing import TypeVar

from domain.values import Value, sha256_hex

T = TypeVar("T")

SEED_BYTES = 32
# 48 bits, so that a verifier in JavaScript needs no big integers.
_SAMPLE_BYTES = 6
_SAMPLE_RANGE = 256**_SAMPLE_BYTES


class Counter(StrEnum):
    MAIN = "MAIN"
    OPTIONAL = "OPTIONAL"


class Draw(Value, frozen=True):
    """Draw number `n` of its counter gave `value`, one of `bound` possibilities from 0."""

    counter: Counter
    n: int
    bound: int
    value: int


class Seed:
    """A match's secret. It has no readable `repr`, so that no log line can show it."""

    def __init__(self, secret: bytes) -> None:
        self._secret = secret
        self._last_key: tuple[str, bytes] = ("", b"")

    def reveal(self) -> str:
        return self._secret.hex()

    @property
    def commitment(self) -> str:
        return sha256_hex(self._secret)

    def salt(self, version: int) -> bytes:
        return _mac(self._secret, f"salt:{version}")

    def number(self, entropy: Sequence[str], counter: Counter, n: int, bound: int) -> int:
        """Uniform in `range(bound)`, by rejection sampling."""
        if not 0 < bound <= _SAMPLE_RANGE:
            raise ValueError(f"A draw needs 1 to 2**48 options, not {bound}.")
        key = self._key("chance:" + ",".join(entropy))
        unbiased_below = _SAMPLE_RANGE - _SAMPLE_RANGE % bound
        attempt = 0
        while True:
            sample = int.from_bytes(_mac(key, f"{counter}:{n}:{attempt}")[:_SAMPLE_BYTES])
            if sample < unbiased_below:
                return sample % bound
            attempt += 1

    def _key(self, label: str) -> bytes:
        """Most matches make all their draws with one key."""
        last = self._last_key
        if last[0] != label:
            last = self._last_key = label, _mac(self._secret, label)
        return last[1]


class SeededChance:
    """The draws of one entry, numbered on from those of the entries before it."""

    def __init__(self, seed: Seed, entropy: Sequence[str], main: int, optional: int) -> None:
        self.draws: list[Draw] = []
        self._seed = seed
        self._entropy = entropy
        self._next = {Counter.MAIN: main, Counter.OPTIONAL: optional}

    def pick(self, options: Sequence[T], *, optional: bool = False) -> T:
        counter = Counter.OPTIONAL if optional else Counter.MAIN
        n = self._next[counter]
        self._next[counter] = n + 1
        value = self._seed.number(self._entropy, counter, n, len(options))
        self.draws.append(Draw(counter, n, len(options), value))
        return options[value]


def entropy_digest(entropy: str) -> str:
    return sha256_hex(entropy.encode())


def _mac(key: bytes, message: str) -> bytes:
    return hmac.digest(key, message.encode(), "sha256")
