from domain.match.aggregate import Match
from domain.record.annexes import Dispute, Look, Ruling
from domain.values.personal_text import PersonalText
from service.matches.access import Access
from service.views.games import GameView
from service.views.lookups import Lookups
from service.views.players import PlayerView, SeatView


class _Reasoned:
    """A view with a reason, which is None for a viewer who may not read it."""

    def __init__(self, lookups: Lookups, reason: PersonalText | None) -> None:
        self._lookups = lookups
        self._reason = reason

    async def reason(self) -> str | None:
        return await self._lookups.texts.words(self._reason)


class RulingView(_Reasoned):
    def __init__(self, lookups: Lookups, ruling: Ruling, access: Access) -> None:
        super().__init__(lookups, ruling.reason if access.reads_words else None)
        self.verdict = ruling.verdict
        self.referee = PlayerView(lookups, ruling.referee_id)
        self.at = ruling.at


class DisputeView(_Reasoned):
    def __init__(self, lookups: Lookups, dispute: Dispute, match: Match, access: Access) -> None:
        is_author = match.outline.seat_of(access.player) == dispute.seat
        super().__init__(lookups, dispute.reason if is_author or access.referee else None)
        self.id = dispute.id
        self.match_id = match.id
        self.game = GameView(lookups, match.game)
        self.version = dispute.version
        self.seat = dispute.seat
        self.player = SeatView(lookups, match, dispute.seat, access).player
        self.opened_at = dispute.opened_at
        self.audit = dispute.audit
        self.ruling = (
            None if dispute.ruling is None else RulingView(lookups, dispute.ruling, access)
        )
        self.can_rule = dispute.ruling is None and access.referee is not None


class LookView:
    def __init__(self, lookups: Lookups, look: Look) -> None:
        self.referee = PlayerView(lookups, look.referee_id)
        self.at = look.at
        self.version = look.version
