"""Saving what keeps players safe outside the database, so that a restore can't undo it."""

import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import msgspec

from domain.streams.player import (
    AliasMade,
    PlayerBanned,
    PlayerRegistered,
    PlayerRenamed,
    player_of,
    player_stream,
)
from domain.streams.restores import RESTORES_STREAM, RestoreLogged
from domain.streams.server_secret import ServerSecret
from domain.streams.topics import decode_event, encode_event
from domain.values import Value
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from projections.redis.marks import Mark
from service.store.rewind_alarm import RewindAlarm
from service.store.rows.decision_rows import BlockRow, DecisionRows, KeyRow
from service.store.rows.text_rows import TextRow, TextRows
from service.store.stream_ends import StreamEnds
from service.store.streams import Streams
from service.store.time import Now

_STREAMS_AT_ONCE = 200

logger = logging.getLogger(__name__)


class Decisions(Value, frozen=True, kw_only=True):
    """Every block, and each player who is in one or has done more than register."""

    type: Literal["fairtable-decisions"]
    deployment: str
    saved_at: datetime
    log_end: Mark
    events: list[msgspec.Raw]
    """Those players' whole streams, and the events that link OIDC users to them."""
    texts: list[TextRow]
    keys: list[KeyRow]
    blocks: list[BlockRow]


@dataclass(frozen=True)
class SavingDecisions:
    streams: Streams
    ends: StreamEnds
    rows: DecisionRows
    texts: TextRows
    alarm: RewindAlarm
    secret: ServerSecret
    now: Now

    async def current(self, replacing: Decisions | None) -> Decisions:
        """The decisions so far. Refuses if they could lack some that were saved before."""
        saved_at, end = self.now(), await self.streams.log_end()
        blocks = await self.rows.blocks()
        in_blocks = {player for block in blocks for player in (block.blocker, block.blocked)}
        events: list[Event] = []
        async for stream in self._player_streams():
            if stream[1:] or isinstance(stream[0], AliasMade) or player_of(stream[0]) in in_blocks:
                events += stream
        decisions = Decisions(
            type="fairtable-decisions",
            deployment=self._deployment,
            saved_at=saved_at,
            log_end=end,
            events=[msgspec.Raw(encode_event(event)) for event in events],
            texts=await self.texts.among([digest for one in events for digest in digests_in(one)]),
            keys=await self.rows.keys([*dict.fromkeys(map(player_of, events))]),
            blocks=blocks,
        )
        # Checked last, since the database may have been replaced during the reading.
        if (await self.alarm.refresh()).stands or (replacing and await self._lacks(replacing)):
            raise Refusal(
                Code.WRONG_STATUS,
                "The log has gone back in time, so nothing was saved. Give the last file of "
                "decisions to `fairtable restored --decisions`.",
            )
        return decisions

    def require_ours(self, decisions: Decisions) -> None:
        if decisions.deployment != self._deployment:
            problem = "That file of decisions is another store's, so nothing was done."
            raise Refusal(Code.BAD_INPUT, f"{problem} Check the settings, or name another file.")

    @property
    def _deployment(self) -> str:
        return self.secret.derive_id("deployment")

    async def _lacks(self, saved: Decisions) -> bool:
        self.require_ours(saved)
        restores = await self.streams.logged(RESTORES_STREAM)
        replayed = (one.decisions_time for one in restores if isinstance(one, RestoreLogged))
        was_replayed = any(time and time >= saved.saved_at for time in replayed)
        return not (was_replayed or await self.streams.log_holds(saved.log_end))

    async def _player_streams(self) -> AsyncIterator[list[Event]]:
        names = [head.stream async for head in self.streams.heads(player_stream(""))]
        for start in range(0, len(names), _STREAMS_AT_ONCE):
            page = await self.ends.whole(names[start : start + _STREAMS_AT_ONCE])
            for name, stored in page.items():
                try:
                    yield [decode_event(event.state) for event in stored]
                except (ValueError, RecursionError):  # The other players must still be saved.
                    logger.error("The stream %s is damaged, and was left out.", name)


def digests_in(event: Event) -> Iterator[str]:
    """The personal texts that a player's event refers to."""
    match event:
        case PlayerRegistered(name=text) | PlayerRenamed(name=text) | PlayerBanned(reason=text):
            yield text.digest
