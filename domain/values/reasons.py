"""Why something was refused, more finely than its code says, so that an app can use its own words.

Each has a row in docs/errors.md. A released reason keeps its name and its meaning.
"""

from enum import StrEnum, auto


class Reason(StrEnum):
    @staticmethod
    def _generate_next_value_(name: str, *_: object, **__: object) -> str:
        return name

    ALREADY_A_PLAYER = auto()
    ALREADY_LINKED = auto()
    BANNED = auto()
    PERSISTED_QUERY_NOT_SUPPORTED = auto()
    PROOF_MISSING = auto()
    REQUEST_TOO_SLOW = auto()
    SEATS_FROZEN = auto()
    SEAT_UNSIGNED = auto()
    SHARE_MISSING = auto()
    SHARE_WRONG = auto()
    SHUTTING_DOWN = auto()
    SIGNATURE_WRONG = auto()
    TOO_MANY_CONNECTIONS = auto()
    SIGNED_OUT = auto()
    UPGRADE_UNFINISHED = auto()
