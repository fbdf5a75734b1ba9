"""Draws and salts, all derived from one committed seed."""

from collections.abc import Sequence
from enum import StrEnum
from typing import TypeVar

from fairtable_proofs.chance import chance_key, draw, salt
from fairtable_proofs.values import sha256_hex

from domain.values import Value

T = TypeVar("T")

SEED_BYTES = 32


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
        self._latest_key: tuple[tuple[str, ...], bytes] | None = None
        """With the entropy that it is for, which seldom changes between two draws."""

    def reveal(self) -> str:
        return self._secret.hex()

    @property
    def commitment(self) -> str:
        return sha256_hex(self._secret)

    def salt(self, version: int) -> bytes:
        return salt(self._secret, version)

    def number(self, entropy: Sequence[str], counter: Counter, n: int, bound: int) -> int:
        """Uniform in `range(bound)`."""
        latest, stirred_by = self._latest_key, tuple(entropy)
        if latest is None or latest[0] != stirred_by:
            latest = self._latest_key = stirred_by, chance_key(self._secret, stirred_by)
        return draw(latest[1], counter, n, bound)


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
