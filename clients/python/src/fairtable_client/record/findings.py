"""What a check of a record reports. docs/record.md explains the codes and the outcomes."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal[
    "CONFIRMED",
    "HASH_CONFIRMED",
    "NEWER_THAN_RECORD",
    "LOST_IN_RESTORE",
    "CONTRADICTED",
    "UNKNOWN_KEY",
    "INVALID",
]


@dataclass(frozen=True)
class Finding:
    code: str
    version: int | None
    message: str


@dataclass(frozen=True)
class ReceiptCheck:
    version: int | None
    """None if the text is no receipt."""
    outcome: Outcome


@dataclass(frozen=True)
class Verification:
    findings: tuple[Finding, ...]
    receipts: tuple[ReceiptCheck, ...]
    not_checked: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return not self.findings

    def __bool__(self) -> bool:
        return self.ok


class Flawed(Exception):
    """Ends the check of a log, since all that follows a finding rests on it."""

    def __init__(self, code: str, version: int | None, message: str) -> None:
        super().__init__(message)
        self.finding = Finding(code, version, message)
