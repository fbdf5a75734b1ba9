from datetime import datetime
from typing import Annotated

from domain.audit import Audit
from domain.match.aggregate import Match
from domain.record.annexes import Dispute, Look, Ruling, Verdict
from domain.values import doc
from domain.values.shown import Id, shown
from service.matches.access import Access
from service.views.games import GameView
from service.views.lookups import Lookups
from service.views.players import PlayerView


class RulingView:
    """A referee's answer. It adds to the history and edits none of it."""

    verdict: Annotated[Verdict, doc("VOIDED strikes out the match's result.")]
    referee: Annotated[PlayerView, doc("Who ruled.")]
    at: Annotated[datetime, doc("When she ruled.")]

    def __init__(self, lookups: Lookups, ruling: Ruling, access: Access) -> None:
        self._lookups = lookups
        self._reason = ruling.reason if access.reads_words else None
        self.verdict = ruling.verdict
        self.referee = PlayerView(lookups, ruling.referee_id)
        self.at = ruling.at

    @shown
    async def reason(self) -> str | None:
        """Why she ruled so, for the players and referees. Null for others, and once its author is
        erased.
        """
        return await self._lookups.texts.words(self._reason)


class DisputeView:
    """A player's complaint about one entry of a match."""

    id: Annotated[Id, doc("The dispute's id.")]
    match_id: Annotated[Id, doc("The disputed match's id.")]
    game: Annotated[GameView, doc("The game of that match.")]
    version: Annotated[int, doc("The entry that is disputed.")]
    seat: Annotated[int, doc("The seat of the player who opened it.")]
    player: Annotated[PlayerView, doc("Who opened it.")]
    opened_at: Annotated[datetime, doc("When it was opened.")]
    audit: Annotated[
        Audit,
        doc(
            "The audit that ran when it was opened. If the match was not over, it names no secret."
        ),
    ]
    ruling: Annotated[RulingView | None, doc("Null while the dispute is open.")]
    can_rule: Annotated[
        bool, doc("Whether it is open, and the caller a referee with no seat in the match.")
    ]

    def __init__(self, lookups: Lookups, dispute: Dispute, match: Match, access: Access) -> None:
        is_author = match.outline.seat_of(access.player) == dispute.seat
        self._lookups = lookups
        self._reason = dispute.reason if is_author or access.referee else None
        self.id = dispute.id
        self.match_id = match.id
        self.game = GameView(lookups, match.game)
        self.version = dispute.version
        self.seat = dispute.seat
        self.player = PlayerView(lookups, match.outline.seats[dispute.seat].player or "")
        self.opened_at = dispute.opened_at
        self.audit = dispute.audit
        self.ruling = (
            None if dispute.ruling is None else RulingView(lookups, dispute.ruling, access)
        )
        self.can_rule = dispute.ruling is None and access.referee is not None

    @shown
    async def reason(self) -> str | None:
        """What she says is wrong, for her and the referees. Null for others, and once its author is
        erased.
        """
        return await self._lookups.texts.words(self._reason)


class LookView:
    """A referee saw the secrets of a match that was not over."""

    api_name = "RefereeLook"
    referee: Annotated[PlayerView, doc("Who looked.")]
    at: Annotated[datetime, doc("When she first looked at that version.")]
    version: Annotated[
        int, doc("The version that the match had reached. She may know all up to it.")
    ]

    def __init__(self, lookups: Lookups, look: Look) -> None:
        self.referee = PlayerView(lookups, look.referee_id)
        self.at = look.at
        self.version = look.version
