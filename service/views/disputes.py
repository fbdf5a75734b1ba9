from domain.match.aggregate import Match
from domain.record.annexes import Dispute, Look, Ruling
from domain.values.personal_text import PersonalText
from service.matches.access import Access
from service.views.games import GameView
from service.views.lookups import Lookups
from service.views.players import PlayerView, SeatView


class _Reasoned:
    """A view with a reason, which only the match's players and referees may read."""

    def __init__(self, lookups: Lookups, reason: PersonalText, access: Access) -> None:
        self._lookups = lookups
        self._reason = reason if access.player or access.referee else None

    async def reason(self) -> str | None:
        return await self._lookups.texts.words(self._reason)


class RulingView(_Reasoned):
    def __init__(self, lookups: Lookups, ruling: Ruling, access: Access) -> None:
        super().__init__(lookups, ruling.reason, access)
        self.verdict = ruling.verdict
        self.referee = PlayerView(lookups, ruling.referee_id)
        self.at = ruling.at


class DisputeView(_Reasoned):
    def __init__(self, lookups: Lookups, dispute: Dispute, match: Match, access: Access) -> None:
        super().__init__(lookups, dispute.reason, access)
        self.id = dispute.id
        self.match_id = match.id
        self.game = GameView(lookups, match.game)
        self.version = dispute.version
        self.seat = dispute.seat
        self.player = SeatView(lookups, match, dispute.seat).player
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
