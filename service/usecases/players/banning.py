"""Bans. The log notes one first, so the follower can take her seats even after a crash."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime

from domain.streams.player import Player, PlayerBanned, PlayerUnbanned
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.limits.inputs import checked_reason
from service.players.auth.caller import Caller
from service.players.registry import Players
from service.players.texts import Texts
from service.settings.limits import Limits
from service.store.rows.text_rows import TextRow
from service.store.time import Now
from service.views.bans import BanView
from service.views.lookups import Lookups
from service.views.players import PlayerView

_FAR_AWAY = datetime(9000, 1, 1, tzinfo=UTC)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Banning:
    players: Players
    texts: Texts
    lookups: Lookups
    limits: Limits
    now: Now

    async def ban(
        self, official: Caller, player_id: str, reason: str, until: datetime | None
    ) -> PlayerView:
        """Bans a player. The same ban again changes nothing, and another replaces it."""
        by, until = official.require_player(), self._checked_end(until)
        # The reason is about the banned player, so it is erased with that player.
        row = TextRow.salted(player_id, checked_reason(reason, self.limits))
        seen = await self.players.require(player_id)
        if seen.id == by:
            raise Refusal(Code.BAD_INPUT, "That is you. Ban another player.", field="id")

        earlier = seen.ban(self.now())
        is_repeated = (
            earlier is not None
            and earlier.until == until
            and await self.texts.words(earlier.reason) == row.words
        )

        def decide(player: Player, _: list[Event]) -> Event | None:
            if is_repeated and player.ban(self.now()) == earlier:
                return None
            return PlayerBanned(
                **player.next_place, at=self.now(), by=by, reason=row.stand_in, until=until
            )

        await self.players.change(player_id, decide, row)
        # After a restore, this log line tells the operator which bans to repeat.
        logger.info("Banned player %s.", player_id)
        return PlayerView(self.lookups, player_id)

    async def unban(self, official: Caller, player_id: str) -> PlayerView:
        """Lifts a player's ban. It is safe to repeat."""

        def decide(player: Player, _: list[Event]) -> Event | None:
            if not player.is_banned(self.now()):
                return None
            return PlayerUnbanned(**player.next_place, at=self.now(), by=official.require_player())

        await self.players.change((await self.players.require(player_id)).id, decide)
        return PlayerView(self.lookups, player_id)

    async def ban_of(self, player_id: str) -> BanView | None:
        ban = (await self.players.require(player_id)).ban(self.now())
        return None if ban is None else BanView(self.lookups, ban)

    def _checked_end(self, until: datetime | None) -> datetime | None:
        if until is None:
            return None
        if until.tzinfo is None:
            problem = "`until` has no time zone. End it with Z, or with an offset such as +01:00."
        elif not self.now() < until < _FAR_AWAY:
            problem = "`until` is past, or too far away. Leave it out for a ban without end."
        else:
            return until.astimezone(UTC)
        raise Refusal(Code.BAD_INPUT, problem, field="until")
