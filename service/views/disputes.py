from domain.match.aggregate import Match
from domain.record.annexes import Dispute, Look, Ruling
from domain.values.personal_text import PersonalText
from service.app import App
from service.matches.access import Sight
from service.views.games import GameView
from service.views.players import PlayerView, SeatView


class _Reasoned:
    """Reasons are for the match's players and for referees."""

    def __init__(self, app: App, reason: PersonalText, sight: Sight) -> None:
        self._app = app
        self._reason = reason if sight.player or sight.referee else None

    async def reason(self) -> str | None:
        return await self._app.texts.words(self._reason)


class RulingView(_Reasoned):
    def __init__(self, app: App, ruling: Ruling, sight: Sight) -> None:
        super().__init__(app, ruling.reason, sight)
        self.verdict = ruling.verdict
        self.referee = PlayerView(app, ruling.referee_id)
        self.at = ruling.at


class DisputeView(_Reasoned):
    def __init__(self, app: App, dispute: Dispute, match: Match, sight: Sight) -> None:
        super().__init__(app, dispute.reason, sight)
        self.id = dispute.id
        self.match_id = match.id
        self.game = GameView(app, match.game)
        self.version = dispute.version
        self.seat = dispute.seat
        self.player = SeatView(app, match, dispute.seat).player
        self.opened_at = dispute.opened_at
        self.audit = dispute.audit
        self.ruling = None if dispute.ruling is None else RulingView(app, dispute.ruling, sight)
        self.can_rule = dispute.ruling is None and sight.referee is not None


class LookView:
    def __init__(self, app: App, look: Look) -> None:
        self.referee = PlayerView(app, look.referee_id)
        self.at = look.at
        self.version = look.version
