"""A place in the log, with enough of what stood there to notice when the log has changed."""

from typing import NamedTuple

from fairtable_proofs.values import sha256_hex


class Mark(NamedTuple):
    position: int = 0
    fingerprint: str = ""

    @classmethod
    def at(cls, position: int, state: bytes) -> "Mark":
        return cls(position, sha256_hex(state)[:24])

    @classmethod
    def parse(cls, text: bytes | None) -> "Mark":
        position, _, fingerprint = (text or b"0 ").decode().partition(" ")
        return cls(int(position), fingerprint)

    def __str__(self) -> str:
        return f"{self.position} {self.fingerprint}"
