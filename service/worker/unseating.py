"""Takes erased and banned players out of their matches."""

from domain.match.commands import ForfeitReason
from projections.lists import agenda
from projections.lists.agenda import Chore
from service.players.registry import Players
from service.store.time import Now
from service.usecases.seating.unseating import Unseating
from service.worker.duty import Duty, Workplace


class UnseatingTheGone(Duty):
    chore = Chore.GONE
    at_once = 4
    look_again_seconds = 0.25

    def __init__(
        self, workplace: Workplace, players: Players, unseating: Unseating, now: Now
    ) -> None:
        super().__init__(workplace)
        self._players = players
        self._unseating = unseating
        self._clock = now

    async def attend(self, player_id: str) -> None:
        player = await self._players.find(player_id)
        if player is not None and not player.may_play(self._clock()):
            reason = ForfeitReason.ERASED if player.erased_at else ForfeitReason.BANNED
            await self._unseating.unseat(player_id, reason)
        await agenda.strike_off(self.lists, self.chore, player_id)
