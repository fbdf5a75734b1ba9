"""Seating a company of seekers, unless something has changed since they were paired."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from msgspec import UNSET

from domain.match.commands import ArrangeMatch, Visibility
from domain.match.outline import Outline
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
        tries = count()

        async def approve(_: Outline) -> Sequence[Event]:
            if next(tries):  # The commit met a conflict, which a closed seek would explain.
                await self._require_open(seek_ids)
            await self._require_able(company)
            await self._require_no_block(company)
            await self._require_present(company)
            return [seek.closing(SeekStatus.MET, self.now(), match_id) for seek in company]

        try:
            await self.arranged.open(match_id, _command_for(company), approve)
        except _CalledOff as called_off:
            return called_off.outcome
        return Outcome(closed=seek_ids)

    async def _require_open(self, seek_ids: Sequence[str]) -> None:
        seeks = {seek_id: await self.seeks.logged(seek_id) for seek_id in seek_ids}
        if closed := [seek_id for seek_id, seek in seeks.items() if not seek or seek.closed]:
            raise _CalledOff(Outcome(closed=closed))

    async def _require_able(self, company: Sequence[SeekOpened]) -> None:
        """Cancels the seek of a player who has been erased or banned."""
        players = await asyncio.gather(*(self.players.find(seek.player) for seek in company))
        for seek, player in zip(company, players, strict=True):
            if player is None or not player.may_play(self.now()):
                await self.seeks.close(seek.seek_id, SeekStatus.CANCELLED)
                raise _CalledOff(Outcome(closed=[seek.seek_id]))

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
    """The command that arranges a quick match. It is public, so every rating policy rates it."""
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
