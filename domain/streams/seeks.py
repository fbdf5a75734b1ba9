"""A player's wish to be seated with others who want the same kind of match.

A seek's stream has room for one closing event, which commits together with the match's first entry.
So the database lets only one of two workers seat her, and none after she has cancelled.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.match import timing
from domain.match.commands import Bank, BotLevel, OnTimeout
from domain.values import Value
from domain.values.events import Event

_MEETINGS_KEPT = 40
NO_SHOW_KEPT_APART = timedelta(days=1)
"""How long a seeker is not paired with one who didn't come, since staying away can be a re-roll."""


def seek_stream(seek_id: str) -> str:
    return f"seek:{seek_id}"


def seeker_stream(player_id: str) -> str:
    return f"seeker:{player_id}"


class SeekStatus(StrEnum):
    """Where a seek is in its life.

    MET: she has a seat. CANCELLED: by her, by a later seek of hers, because she may no longer play,
    or because it was for a fast game and another fast match of hers started. EXPIRED: its time was
    up, or it was for a fast game and she had left.
    """

    OPEN = "OPEN"
    MET = "MET"
    CANCELLED = "CANCELLED"
    EXPIRED = "EXPIRED"


class Terms(Value, frozen=True):
    """The kind of match that is sought. Only seeks with equal terms are paired."""

    game: str
    seats: int
    clock_seconds: int | None
    options: str | None
    signed: bool
    bank: Bank | UnsetType = UNSET
    on_timeout: OnTimeout | UnsetType = UNSET
    """Set only for a forfeit, however it was asked for, so that equal terms are equal."""

    @property
    def is_fast(self) -> bool:
        """Whether the seeker has to be there when the match starts."""
        return timing.is_fast(self.clock_seconds, self.bank or None)

    def replaces(self, older: "Terms") -> bool:
        """Whether a new seek cancels an older one: two fast ones do, as do two with
        the same terms.
        """
        return self == older or (self.is_fast and older.is_fast)


class SeekOpened(Event, frozen=True, kw_only=True, tag="seek.opened"):
    at: datetime
    expires_at: datetime
    player: str
    terms: Terms
    bots_after_seconds: int | None
    skill_thousandths: int
    """The `mu` of the seeker's rating at the time, in thousandths."""
    resumed_from: datetime | UnsetType = UNSET
    bot_level: BotLevel | UnsetType = UNSET

    @property
    def waiting_since(self) -> datetime:
        """What decides the seeker's place: when she first sought, if this seek resumes that one."""
        return self.resumed_from or self.at

    @property
    def seek_id(self) -> str:
        return self.stream.partition(":")[2]

    def closing(
        self, status: SeekStatus, at: datetime, match_id: str | None = None
    ) -> "SeekClosed":
        return SeekClosed(stream=self.stream, version=2, at=at, status=status, match_id=match_id)


class SeekClosed(Event, frozen=True, kw_only=True, tag="seek.closed"):
    at: datetime
    status: SeekStatus
    match_id: str | None


class Meeting(Value, frozen=True, array_like=True):
    match_id: str
    is_fast: bool


class SeeksListed(Event, frozen=True, kw_only=True, tag="seeker.listed"):
    """A player's latest seeks, the newest first, with all that are open among them.

    It commits together with each `SeekOpened`, so two requests of hers can't both pass a limit, and
    with each of her quick matches, so two workers can't both give her the same rival.
    """

    seek_ids: tuple[str, ...]
    meetings: tuple[Meeting, ...] | UnsetType = UNSET
    """Her latest quick matches, the newest first."""

    def after(self, meeting: Meeting) -> "SeeksListed":
        meetings = (meeting, *(self.meetings or ()))[:_MEETINGS_KEPT]
        return replace(self, version=self.version + 1, meetings=meetings)

    def shared_with(self, other: "SeeksListed") -> list[Meeting]:
        return [meeting for meeting in self.meetings or () if meeting in (other.meetings or ())]


class Seek(NamedTuple):
    opened: SeekOpened
    closed: SeekClosed | None = None

    @classmethod
    def of(cls, events: Sequence[Event]) -> "Seek | None":
        match events:
            case [SeekOpened() as opened]:
                return cls(opened)
            case [SeekOpened() as opened, SeekClosed() as closed]:
                return cls(opened, closed)
        return None

    @property
    def id(self) -> str:
        return self.opened.seek_id

    @property
    def status(self) -> SeekStatus:
        return SeekStatus.OPEN if self.closed is None else self.closed.status

    @property
    def match_id(self) -> str | None:
        return None if self.closed is None else self.closed.match_id
