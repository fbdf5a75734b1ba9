"""Refusals, under the stable codes that every transport reports."""

from enum import StrEnum

from domain.values.reasons import Reason


class Code(StrEnum):
    UNAUTHENTICATED = "UNAUTHENTICATED"
    FORBIDDEN = "FORBIDDEN"
    NOT_FOUND = "NOT_FOUND"
    BAD_INPUT = "BAD_INPUT"
    ILLEGAL_MOVE = "ILLEGAL_MOVE"
    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    STALE_VERSION = "STALE_VERSION"
    COMMAND_ID_REUSED = "COMMAND_ID_REUSED"
    MATCH_FULL = "MATCH_FULL"
    WRONG_STATUS = "WRONG_STATUS"
    HISTORY_CHANGED = "HISTORY_CHANGED"
    RATE_LIMITED = "RATE_LIMITED"
    TOO_LARGE = "TOO_LARGE"
    UNAVAILABLE = "UNAVAILABLE"
    INTERNAL = "INTERNAL"


class Refusal(Exception):
    """A failure whose message is fit for the caller: it names the cause and what to do instead.

    `field` is the input that was at fault, as the API spells it.
    """

    def __init__(
        self,
        code: Code,
        message: str,
        *,
        reason: Reason | None = None,
        field: str | None = None,
        rule: str | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.reason: Reason | Code = reason or code
        self.field = field
        self.rule = rule
        self.retry_after = retry_after
