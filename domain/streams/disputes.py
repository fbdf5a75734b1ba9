"""A match's disputes and their rulings. One stream holds them all, so its versions settle races."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.audit import Audit
from domain.match.outline import MatchStatus, Outline
from domain.record.annexes import Dispute, Ruling, Verdict
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.personal_text import PersonalText
from domain.values.reasons import Reason

MOST_DISPUTES = 5
"""How many disputes one player may open in one match."""


def disputes_stream(match_id: str) -> str:
    return f"disputes:{match_id}"


def filing_stream(dispute_id: str) -> str:
    return f"dispute:{dispute_id}"


class DisputeOpened(Event, frozen=True, kw_only=True, tag="dispute.opened"):
    dispute_id: str
    match_id: str
    at: datetime
    player: str
    seat: int
    command_digest: str | None
    disputed_version: int
    reason: PersonalText
    audit: Audit
    receipt: str | UnsetType = UNSET
    """The player's latest receipt, which every later audit of the match checks."""


class DisputeResolved(Event, frozen=True, kw_only=True, tag="dispute.resolved"):
    dispute_id: str
    match_id: str
    at: datetime
    referee: str
    command_digest: str | None
    verdict: Verdict
    reason: PersonalText


class ResultVoided(Event, frozen=True, kw_only=True, tag="match.result-voided"):
    """A referee or a service struck out the result, with no dispute."""

    match_id: str
    at: datetime
    referee: str
    command_digest: str | None
    reason: PersonalText


def voided_match(event: Event) -> str | None:
    """The id of the match whose result the event strikes out, if it does."""
    if isinstance(event, DisputeResolved) and event.verdict is Verdict.VOIDED:
        return event.match_id
    return event.match_id if isinstance(event, ResultVoided) else None


class DisputeFiled(Event, frozen=True, kw_only=True, tag="dispute.filed"):
    """Maps a dispute's id to its match. It commits together with `DisputeOpened`."""

    match_id: str


def require_disputable(version: int, outline: Outline, audit: Audit) -> None:
    """An entry may be disputed even if it is lost, as long as the audit misses it."""
    last = max(outline.version, 0, *(finding.version or 0 for finding in audit.findings))
    if not 1 <= version <= last:
        raise Refusal(
            Code.BAD_INPUT,
            f"There is no version {version}. Choose from 1 to {last}.",
            reason=Reason.OUT_OF_RANGE,
            field="version",
        )


class Docket(NamedTuple):
    """The aggregate: all that was disputed and ruled in one match."""

    match_id: str
    events: tuple[DisputeOpened | DisputeResolved | ResultVoided, ...]
    version: int
    """The stream's version. It counts any events that were damaged too."""

    @classmethod
    def of(cls, match_id: str, events: Sequence[Event]) -> "Docket":
        kinds = (DisputeOpened, DisputeResolved, ResultVoided)
        return cls(match_id, tuple(one for one in events if isinstance(one, kinds)), len(events))

    @property
    def disputes(self) -> dict[str, Dispute]:
        """The disputes by id, oldest first."""
        found: dict[str, Dispute] = {}
        for event in self.events:
            if isinstance(event, ResultVoided):
                continue
            key = event.dispute_id
            if isinstance(event, DisputeOpened):
                found[key] = Dispute(
                    key, event.disputed_version, event.seat, event.at, event.reason, event.audit
                )
            elif key in found:
                ruling = Ruling(event.verdict, event.referee, event.at, event.reason)
                found[key] = replace(found[key], ruling=ruling)
        return found

    @property
    def undisputed_voiding(self) -> Ruling | None:
        for event in self.events:
            if isinstance(event, ResultVoided):
                return Ruling(Verdict.VOIDED, event.referee, event.at, event.reason)
        return None

    @property
    def voiding(self) -> Ruling | None:
        """The ruling that struck out the result, with or without a dispute."""
        rulings = [self.undisputed_voiding, *(d.ruling for d in self.disputes.values())]
        return next((one for one in rulings if one and one.verdict is Verdict.VOIDED), None)

    def until_command(self, digest: str | None) -> "Docket | None":
        """The docket as that command left it, if it was accepted before."""
        for count, event in enumerate(self.events, 1):
            if digest is not None and event.command_digest == digest:
                return Docket(self.match_id, self.events[:count], event.version)
        return None

    def require_may_open(self, outline: Outline, player: str) -> int:
        """Gives the seat of a player who may open a dispute, or raises."""
        seat = outline.seat_of(player)
        if seat is None:
            raise Refusal(
                Code.FORBIDDEN, "Only a match's players can dispute it.", reason=Reason.NOT_SEATED
            )
        if outline.status is MatchStatus.WAITING:
            raise Refusal(
                Code.WRONG_STATUS,
                "This match has not started. You can still leave it.",
                reason=Reason.NOT_STARTED,
            )
        if sum(dispute.seat == seat for dispute in self.disputes.values()) >= MOST_DISPUTES:
            raise Refusal(
                Code.FORBIDDEN,
                f"You have disputed this match {MOST_DISPUTES} times, which is the most.",
                reason=Reason.DISPUTES_USED_UP,
            )
        return seat

    def require_may_void(self, outline: Outline) -> None:
        if outline.status in (MatchStatus.WAITING, MatchStatus.ABANDONED):
            state = "was abandoned" if outline.is_over else "has not started"
            raise Refusal(Code.WRONG_STATUS, f"This match {state}, so it has no result to void.")
        if self.voiding is not None:
            raise Refusal(Code.WRONG_STATUS, "This match's result is void already.")

    def require_may_resolve(self, outline: Outline, referee: str, dispute_id: str) -> None:
        outline.require_no_seat(referee)
        dispute = self.disputes.get(dispute_id)
        if dispute is None:
            raise Refusal(Code.NOT_FOUND, "There is no dispute with that id. Check the id.")
        if dispute.ruling is not None:
            raise Refusal(
                Code.WRONG_STATUS,
                f"This dispute has a ruling already, {dispute.ruling.verdict}, and that is final.",
            )
