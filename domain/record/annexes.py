"""What happened around a match, outside its log: disputes, looks, late moves and restores."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from domain.audit import Audit
from domain.values import Value, doc
from domain.values.personal_text import PersonalText

RefereeId = Annotated[str, doc("The player id of the referee.")]


class Verdict(StrEnum):
    """How a referee settled a dispute."""

    DISMISSED = "DISMISSED"
    UPHELD = "UPHELD"
    VOIDED = "VOIDED"


class Ruling(Value, frozen=True):
    """A referee's answer to a dispute. It adds to the history and edits none of it."""

    verdict: Annotated[Verdict, doc("VOIDED strikes out the match's result.")]
    referee_id: RefereeId
    at: Annotated[datetime, doc("When she ruled.")]
    reason: Annotated[PersonalText, doc("Why she ruled so.")]


class Dispute(Value, frozen=True):
    """A player's complaint about one entry of a match."""

    id: Annotated[str, doc("The id of the dispute.")]
    version: Annotated[int, doc("The entry that is disputed.")]
    seat: Annotated[int, doc("The seat of the player who opened it.")]
    opened_at: Annotated[datetime, doc("When it was opened.")]
    reason: Annotated[PersonalText, doc("What the player says is wrong.")]
    audit: Annotated[Audit, doc("The audit that ran when it was opened.")]
    ruling: Annotated[Ruling | None, doc("Null while the dispute is open.")] = None


class Look(Value, frozen=True):
    """A referee saw the secrets of a match that was not over."""

    referee_id: RefereeId
    at: Annotated[datetime, doc("When she looked.")]
    version: Annotated[int, doc("The version that the match had reached.")]


class LateMove(Value, frozen=True):
    """A move that was refused, because the clock had just ended its decision."""

    seat: Annotated[int, doc("The seat whose move came late.")]
    version: Annotated[int, doc("The clock's entry.")]
    deadline: Annotated[datetime, doc("The deadline that the player was shown.")]
    arrived_at: Annotated[datetime, doc("When the move reached the server.")]

    @property
    def lateness(self) -> str:
        """In words, such as "2.4 s after the deadline"."""
        seconds = (self.arrived_at - self.deadline).total_seconds()
        return f"{abs(seconds):,.1f} s {'before' if seconds < 0 else 'after'} the deadline"


class Restore(Value, frozen=True):
    """The operator says that the database was restored from a backup, which can lose entries."""

    at: Annotated[datetime, doc("When the restore was logged.")]
    version: Annotated[
        int | None, doc("The match's last entry in the backup: 0 if none, and null if unknown.")
    ]
