"""Quick match, as a player sees it: seeking, waiting and cancelling."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from msgspec import UNSET, UnsetType

from domain.game.catalogue import Catalogue
from domain.game.options import checked_options
from domain.match.commands import Bank, BotLevel, CreateMatch, OnTimeout
from domain.match.creating import require_seats_and_clock
from domain.match.rating import Rating
from domain.match.timing import forfeits_on_time
from domain.streams.seeks import Seek, SeekOpened, SeekStatus, Terms, seek_stream
from domain.streams.server_secret import ServerSecret
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.index import ratings
from projections.redis.connection import RedisAway
from projections.redis.presence import Presence
from projections.redis.signals import Signals
from service.limits.inputs import checked_id, checked_key, command_id_reused, not_found
from service.matches.editions import Editions
from service.matches.reader import Reader
from service.players.auth.caller import Caller
from service.players.seeks import Seeks
from service.players.subscriptions import Subscriptions
from service.settings.seating import Seating
from service.store.index import Index
from service.store.time import Now
from service.views.seeks import SeekView

PRESENCE_SECONDS = 5.0
"""How long a player counts as there after a sign of life."""
_LOOK_AGAIN_SECONDS = 2.0
_MET_SEEKS_SHOW_FOR = timedelta(days=1)


@dataclass(frozen=True)
class Seeking:
    seeks: Seeks
    reader: Reader
    presence: Presence
    signals: Signals
    subscriptions: Subscriptions
    index: Index
    catalogue: Catalogue
    editions: Editions
    secret: ServerSecret
    seating: Seating
    now: Now

    async def seek_match(
        self,
        caller: Caller,
        *,
        game: str,
        seats: int,
        clock_seconds: int | None,
        bank: Bank | UnsetType,
        on_timeout: OnTimeout | UnsetType,
        options: object,
        signed: bool,
        bots_after_seconds: int | None,
        bot_level: BotLevel,
        resumes: str | None,
        command_id: str | None,
    ) -> SeekView:
        player = caller.require_seat_taker()
        self.seating.require_players_may_seek()
        asked = CreateMatch(
            game, seats, clock_seconds=clock_seconds, bank=bank, on_timeout=on_timeout
        )
        terms = self._checked_terms(asked, options, signed)
        lasts = self.seating.fast_seek_seconds if terms.is_fast else self.seating.slow_seek_seconds
        if bots_after_seconds is not None and not 0 <= bots_after_seconds < lasts:
            problem = f"This seek lasts {lasts} s. Give `botsAfterSeconds` below that, from 0."
            raise Refusal(
                Code.BAD_INPUT, problem, reason=Reason.OUT_OF_RANGE, field="botsAfterSeconds"
            )
        seek_id = str(uuid4())
        if command_id is not None:
            seek_id = self.secret.derive_id("seek", player, checked_key("commandId", command_id))
        resumed_from: datetime | UnsetType = UNSET
        if resumes is not None:
            resumed_from = await self._place_of(await self._own(caller, resumes), terms, lasts)
            seek_id = self.secret.derive_id("resumed seek", resumes)  # A place is kept only once.
        rated = await self.index.glance(ratings.current, ratings.Board(terms.game), [player])
        at = self.now()
        opened = SeekOpened(
            stream=seek_stream(seek_id),
            version=1,
            at=at,
            expires_at=at + timedelta(seconds=lasts),
            player=player,
            terms=terms,
            bots_after_seconds=bots_after_seconds,
            bot_level=bot_level.logged,
            resumed_from=resumed_from,
            skill_thousandths=round(rated.get(player, Rating()).mu * 1000),
        )
        seek = await self.seeks.open(opened)
        kept = (seek.opened.terms, seek.opened.bots_after_seconds, seek.opened.bot_level)
        if kept != (terms, bots_after_seconds, bot_level.logged):
            raise command_id_reused()
        return await self._seen_by_her(seek)

    async def cancel_seek(self, caller: Caller, seek_id: str) -> SeekView:
        await self._own(caller, seek_id)
        return SeekView(await self.seeks.close(seek_id, SeekStatus.CANCELLED))

    async def my_seeks(self, caller: Caller) -> list[SeekView]:
        since = self.now() - _MET_SEEKS_SHOW_FOR
        return [
            await self._seen_by_her(seek)
            for seek in await self.seeks.latest_of(caller.require_player())
            if seek.closed is None or (seek.match_id and seek.closed.at > since)
        ]

    async def seek_updates(self, caller: Caller, seek_id: str) -> AsyncGenerator[SeekView, None]:
        """The seek now, and once more when it closes. Raises at once if it is not the caller's."""
        return self._updates(caller, await self._own(caller, seek_id))

    async def _updates(self, caller: Caller, seek: Seek) -> AsyncGenerator[SeekView, None]:
        with (
            self.subscriptions.open(caller) as subscription,
            self.signals.listening(seek_stream(seek.id), subscription.wake),
            self.presence.holding(seek.id),
        ):
            yield await self._seen_by_her(seek)
            while seek.closed is None:
                await subscription.wait_at_most(_LOOK_AGAIN_SECONDS)
                seek = await self._afresh(seek)
                if seek.closed is not None:
                    yield SeekView(seek)

    async def _afresh(self, seek: Seek) -> Seek:
        """Reads the seek again, and waits out an outage."""
        try:
            return await self.seeks.find(seek.id) or seek
        except Refusal as refusal:
            if refusal.code is not Code.UNAVAILABLE:
                raise
            return seek

    async def _seen_by_her(self, seek: Seek) -> SeekView:
        """Notes that the seeker is still there, since the seeker is looking at the seek."""
        if seek.closed is None and seek.opened.terms.is_fast:
            with suppress(RedisAway):
                await self.presence.lease(seek.id, self.now().timestamp(), PRESENCE_SECONDS)
        return SeekView(seek)

    async def _own(self, caller: Caller, seek_id: str) -> Seek:
        player = caller.require_player()
        seek = await self.seeks.find(checked_id("seek", seek_id))
        if seek is None:
            raise not_found("seek")
        if seek.opened.player != player:
            raise Refusal(Code.FORBIDDEN, "That seek is another player's. Use one of `mySeeks`.")
        return seek

    async def _place_of(self, old: Seek, terms: Terms, lasts: int) -> datetime:
        """Since when the seeker has waited, if she came to a match that a rival never opened."""
        old = await self.seeks.logged(old.id) or old
        match = await self.reader.from_log(old.match_id) if old.match_id else None
        seats = match.outline.seats if match and match.outline.was_called_off else ()
        if not match or not any(
            s.player == old.opened.player and not s.missed_opening for s in seats
        ):
            problem = "Only a seek whose match you came to, and a rival did not, keeps its place."
        elif terms != old.opened.terms:
            problem = "That seek was for another kind of match. Ask for the same."
        elif self.now() > match.outline.at + timedelta(seconds=lasts):
            problem = f"That seek's match was abandoned over {lasts} s ago."
        else:
            return old.opened.waiting_since
        raise Refusal(Code.BAD_INPUT, f"{problem} Or leave `resumes` out.", field="resumes")

    def _checked_terms(self, asked: CreateMatch, options: object, signed: bool) -> Terms:
        game = self.catalogue.latest(checked_key("game", asked.game))
        require_seats_and_clock(game, asked)
        text = checked_options(game, self.editions.choose(game, None).content, asked.seats, options)
        return Terms(
            game.id,
            asked.seats,
            asked.clock_seconds,
            None if text is UNSET else text,
            signed,
            asked.bank,
            OnTimeout.FORFEIT if forfeits_on_time(asked.bank, asked.on_timeout) else UNSET,
        )
