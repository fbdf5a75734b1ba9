"""Table talk: set phrases, which are no part of the log."""

import secrets
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.copies.talk import KEPT_FOR, RecentTalk, Remark, talk_channel
from projections.redis.connection import RedisAway
from projections.redis.signals import Signals
from service.matches.access import own_access
from service.matches.reader import Reader
from service.players.auth.caller import Caller
from service.players.blocks import Blocks
from service.players.subscriptions import Subscriptions
from service.store.time import Now
from service.views.phrases import PHRASES, Phrase, Said


@dataclass(frozen=True)
class Talking:
    talk: RecentTalk
    reader: Reader
    blocks: Blocks
    signals: Signals
    subscriptions: Subscriptions
    now: Now

    def phrases(self) -> list[Phrase]:
        return list(PHRASES.values())

    async def say(self, caller: Caller, match_id: str, phrase: str) -> Said:
        player_id = caller.require_player()
        outline = (await self.reader.latest(match_id)).outline
        if phrase not in PHRASES:
            problem = "There is no such `phrase`. Use the `key` of one of `phrases`."
            raise Refusal(Code.BAD_INPUT, problem, reason=Reason.NO_SUCH_CHOICE, field="phrase")
        seat = outline.seat_of(player_id)
        if seat is None:
            raise Refusal(
                Code.FORBIDDEN,
                "Only the players of a match talk in it. Take a seat.",
                reason=Reason.NOT_SEATED,
            )
        remark = Remark(secrets.token_hex(8), player_id, seat, phrase, self.now())
        try:
            await self.talk.add(match_id, remark)
        except RedisAway:
            problem = "Nobody can hear you just now. Try again shortly."
            raise Refusal(Code.UNAVAILABLE, problem, retry_after=1) from None
        return _said(remark)

    async def table_talk(self, caller: Caller, match_id: str) -> AsyncGenerator[Said, None]:
        """Streams a match's table talk. Raises at once if the caller may not watch the match."""
        await self._require_access(caller, match_id)
        return self._remarks(caller, match_id)

    async def _remarks(self, caller: Caller, match_id: str) -> AsyncGenerator[Said, None]:
        listener, since = caller.require_player(), self.now() - KEPT_FOR
        passed: list[Remark] = []
        with (
            self.subscriptions.open(caller) as subscription,
            self.signals.listening(talk_channel(match_id), subscription.wake),
        ):
            while True:
                recent = passed
                with suppress(RedisAway):
                    recent = await self.talk.read(match_id)
                for remark in (one for one in recent if one not in passed and one.at >= since):
                    await subscription.require_open()
                    await self._require_access(caller, match_id)
                    if not await self.blocks.is_blocked(remark.player_id, by=[listener]):
                        yield _said(remark)
                passed = recent
                await subscription.wait()

    async def _require_access(self, caller: Caller, match_id: str) -> None:
        own_access((await self.reader.latest(match_id)).outline, caller)


def _said(remark: Remark) -> Said:
    return Said(remark.seat, PHRASES[remark.phrase], remark.at)
