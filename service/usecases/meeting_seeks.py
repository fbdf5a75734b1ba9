"""Seating a company of seekers, unless something has changed since they were paired."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import UNSET

from domain.match.commands import ArrangeMatch, Visibility
from domain.streams.seeks import SeekOpened, SeekStatus
from domain.streams.server_secret import ServerSecret
from domain.values.events import Event
from projections.redis.connection import RedisAway
from projections.redis.presence import Presence
from service.matches.arranged import ArrangedMatches
from service.players.blocks import Blocks
from service.players.registry import Players
from service.players.seeks import Seeks
from service.store.time import Now


class Outcome(NamedTuple):
    closed: Sequence[str] = ()
    """The seeks that are no longer open."""
    kept_apart: Sequence[frozenset[str]] = ()
    """The pairs of players of whom one has blocked the other."""


class _CalledOff(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(frozen=True)
class MeetingSeeks:
    arranged: ArrangedMatches
    seeks: Seeks
    players: Players
    blocks: Blocks
    presence: Presence
    secret: ServerSecret
    now: Now

    async def seat(self, company: Sequence[SeekOpened]) -> Outcome:
        seek_ids = [seek.seek_id for seek in company]
        match_id = self.secret.derive_id("seeks", *seek_ids)

        async def approve() -> Sequence[Event]:
            await self._require_open(company)
            await self._require_no_block(company)
            await self._require_present(company)
            return [seek.closing(SeekStatus.MET, self.now(), match_id) for seek in company]

        try:
            await self.arranged.open(match_id, _command_for(company), approve)
        except _CalledOff as called_off:
            return called_off.outcome
        await asyncio.gather(*map(self.seeks.announce_closing, seek_ids))
        return Outcome(closed=seek_ids)

    async def _require_open(self, company: Sequence[SeekOpened]) -> None:
        still_open = await asyncio.gather(*map(self._is_open, company))
        closed = [seek.seek_id for seek, ok in zip(company, still_open, strict=True) if not ok]
        if closed:
            raise _CalledOff(Outcome(closed=closed))

    async def _is_open(self, opened: SeekOpened) -> bool:
        """Cancels the seek of a player who has been erased or banned."""
        seek = await self.seeks.logged(opened.seek_id)
        if seek is None or seek.closed is not None:
            return False
        player = await self.players.find(opened.player)
        if player is not None and player.may_play(self.now()):
            return True
        await self.seeks.close(seek.id, SeekStatus.CANCELLED)
        return False

    async def _require_no_block(self, company: Sequence[SeekOpened]) -> None:
        if apart := await self.blocks.among([seek.player for seek in company]):
            raise _CalledOff(Outcome(kept_apart=[*apart]))

    async def _require_present(self, company: Sequence[SeekOpened]) -> None:
        if not company[0].terms.is_fast:
            return
        seek_ids = [seek.seek_id for seek in company]
        try:
            are_there = await self.presence.holds_for_all(seek_ids, self.now().timestamp())
        except RedisAway:
            are_there = False
        if not are_there:
            raise _CalledOff(Outcome())


def _command_for(company: Sequence[SeekOpened]) -> ArrangeMatch:
    """The match is public, as one from the lobby is, so that every rating policy rates it."""
    terms = company[0].terms
    bots = (None,) * (terms.seats - len(company))
    return ArrangeMatch(
        terms.game,
        terms.seats,
        Visibility.PUBLIC,
        clock_seconds=terms.clock_seconds,
        options=UNSET if terms.options is None else terms.options,
        signed=terms.signed or UNSET,
        players=(*(seek.player for seek in company), *bots),
    )
