"""All that the package raises. clients/README.md lists the reasons."""

from typing import Literal

AlarmReason = Literal[
    "HISTORY_CHANGED",
    "COMMITMENT_CHANGED",
    "BAD_RECEIPT",
    "SEAT_CHANGED",
    "COMMITTED_ELSEWHERE",
    "WRONG_SHARE",
    "NOT_ASKED",
]


class FairtableError(Exception):
    """The base of the errors below."""


class ApiError(FairtableError):
    """The server refused. One that can't be reached gives the code `UNAVAILABLE`."""

    def __init__(
        self,
        message: str,
        code: str,
        reason: str | None = None,
        field: str | None = None,
        rule: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason or code
        self.field = field
        self.rule = rule
        self.retry_after = retry_after

    @property
    def is_passing(self) -> bool:
        """Whether the same request may succeed later."""
        lasting = ("DAILY_LIMIT", "GAME_FAULTY", "MATCH_SET_ASIDE")
        passing = ("UNAVAILABLE", "INTERNAL", "RATE_LIMITED", "REQUEST_TOO_SLOW")
        return self.reason not in lasting and (self.code in passing or self.reason in passing)


class Alarm(FairtableError):
    """The server contradicted itself. The client signs nothing more for that match."""

    def __init__(
        self, message: str, reason: AlarmReason, match_id: str, version: int | None
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.match_id = match_id
        self.version = version


class SecretError(FairtableError):
    """A text is no secret, or this device lacks the one that made a seat's key or signs in."""

    def __init__(self, message: str, reason: Literal["MALFORMED", "MISSING", "OUTDATED"]) -> None:
        super().__init__(message)
        self.reason = reason


class UnreadableRecord(FairtableError):
    """The text is no record that this release can read."""


class WebhookError(FairtableError):
    """A webhook is forged, altered or over five minutes old."""
