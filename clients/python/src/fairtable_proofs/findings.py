"""What an audit, or a check of a record, reports."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from fairtable_proofs.values import canonical_json

MOST_FINDINGS = 20
"""The most findings that one kind of check reports. A longer list would help nobody."""

_LONGEST_QUOTE = 240


class Finding(Struct, frozen=True, forbid_unknown_fields=True):
    """One thing that is not as it should be."""

    version: Annotated[
        int | None, Meta(description="The entry concerned; null if it is no single entry.")
    ]
    code: Annotated[
        str, Meta(description="A stable name for the kind of finding, such as WRONG_DRAW.")
    ]
    message: Annotated[
        str, Meta(description="What was found and what was expected, in plain words.")
    ]


class Flaw(StrEnum):
    """The codes of findings."""

    ENTRY_MISSING = "ENTRY_MISSING"
    ENTRY_EXTRA = "ENTRY_EXTRA"
    ENTRY_OUT_OF_ORDER = "ENTRY_OUT_OF_ORDER"
    ENTRY_CHANGED = "ENTRY_CHANGED"
    ENTRY_UNREADABLE = "ENTRY_UNREADABLE"
    CHAIN_BROKEN = "CHAIN_BROKEN"
    SEED_MISSING = "SEED_MISSING"
    WRONG_SEED = "WRONG_SEED"
    EDITION_MISSING = "EDITION_MISSING"
    WRONG_EDITION = "WRONG_EDITION"
    GAME_NOT_INSTALLED = "GAME_NOT_INSTALLED"
    ILLEGAL_COMMAND = "ILLEGAL_COMMAND"
    COMMAND_REPEATED = "COMMAND_REPEATED"
    EARLY_TIMEOUT = "EARLY_TIMEOUT"
    WRONG_ACTOR = "WRONG_ACTOR"
    WRONG_TIME = "WRONG_TIME"
    WRONG_MOVE = "WRONG_MOVE"
    WRONG_DRAW = "WRONG_DRAW"
    WRONG_EFFECT = "WRONG_EFFECT"
    WRONG_STANDINGS = "WRONG_STANDINGS"
    BAD_PLAYER_SIGNATURE = "BAD_PLAYER_SIGNATURE"
    WRONG_SHARE = "WRONG_SHARE"
    # Only a record can have these.
    WRONG_SEAT_KEY = "WRONG_SEAT_KEY"
    WRONG_SUMMARY = "WRONG_SUMMARY"
    BAD_SIGNATURE = "BAD_SIGNATURE"
    UNTRUSTED_KEY = "UNTRUSTED_KEY"
    BAD_RECEIPT = "BAD_RECEIPT"
    RECEIPT_CONTRADICTED = "RECEIPT_CONTRADICTED"
    # Only a server can find these.
    EVENT_DAMAGED = "EVENT_DAMAGED"
    TEXT_CHANGED = "TEXT_CHANGED"
    INDEX_DIFFERS = "INDEX_DIFFERS"
    REDIS_DIFFERS = "REDIS_DIFFERS"

    def at(self, version: int | None, message: str) -> Finding:
        return Finding(version, self.value, message)


class Flawed(Exception):
    """Ends the check of a log, since all that follows a finding rests on it."""

    def __init__(self, flaw: Flaw, version: int, message: str) -> None:
        super().__init__(message)
        self.finding = flaw.at(version, message)


def quoted(value: object) -> str:
    """Stored content as JSON, cut to a length that fits a message."""
    return clipped(canonical_json(value).decode(errors="replace"))


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
