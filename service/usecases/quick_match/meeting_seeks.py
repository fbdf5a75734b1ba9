"""Seating a company of seekers, unless something has changed since they were paired."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count
from typing import NamedTuple

from msgspec import UNSET

from domain.game.catalogue import Catalogue
from domain.game.options import teams_in
from domain.match.commands import ArrangeMatch, BotLevel, Visibility
from domain.match.outline import Outline
from domain.match.pairing import even_seating
from domain.streams.seeks import NO_SHOW_KEPT_APART, Meeting, SeekOpened, SeekStatus
from domain.streams.server_secret import ServerSecret
from domain.values.events import Event
from projections.redis.connection import RedisAway
from projections.redis.presence import Presence
from service.matches.arranged import ArrangedMatches
from service.matches.reader import Reader, unless_spoiled
from service.players.blocks import Blocks
from service.players.registry import Players
from service.players.seeks import Seeks
from service.store.time import Now


class Outcome(NamedTuple):
    closed: Sequence[str] = ()
    """The seeks that are no longer open."""
    kept_apart: Sequence[frozenset[str]] = ()
    """The pairs of players whom a block, or an earlier quick match of theirs, keeps apart."""


class _CalledOff(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(frozen=True)
class MeetingSeeks:
    arranged: ArrangedMatches
    reader: Reader
    catalogue: Catalogue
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
            lists = await self._lists_after(company, Meeting(match_id, company[0].terms.is_fast))
            return [*(one.closing(SeekStatus.MET, self.now(), match_id) for one in company), *lists]

        try:
            await self.arranged.open(match_id, self._command_for(company), approve)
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

    async def _lists_after(self, company: Sequence[SeekOpened], meeting: Meeting) -> list[Event]:
        """Adds the match to each seeker's list, unless an earlier one keeps two of them apart."""
        players = [seek.player for seek in company]
        lists = await asyncio.gather(*map(self.seeks.list_of, players))
        apart = [
            frozenset((one, other))
            for (one, hers), (other, his) in combinations(zip(players, lists, strict=True), 2)
            if await self._keeps_apart(hers.shared_with(his), meeting, (one, other))
        ]
        if apart:
            raise _CalledOff(Outcome(kept_apart=apart))
        return [listed.after(meeting) for listed in lists]

    async def _keeps_apart(
        self, shared: Sequence[Meeting], new: Meeting, pair: tuple[str, str]
    ) -> bool:
        """Whether one of the two has just kept the other waiting, or they are in a slow match."""
        slow = [] if new.is_fast else [meeting for meeting in shared if not meeting.is_fast]
        for meeting in dict.fromkeys([*shared[:1], *slow[:1]]):
            match = await unless_spoiled(self.reader.from_log(meeting.match_id))
            if match is None:
                continue
            outline = match.outline
            missed = any(seat.missed_opening for seat in outline.seats if seat.player in pair)
            if missed and self.now() < outline.at + NO_SHOW_KEPT_APART:
                return True
            if meeting in slow and not outline.is_over:
                return True
        return False

    async def _require_present(self, company: Sequence[SeekOpened]) -> None:
        if not company[0].terms.is_fast:
            return
        seek_ids = {seek.seek_id for seek in company}
        try:
            are_there = seek_ids == await self.presence.present(seek_ids, self.now().timestamp())
        except RedisAway:
            are_there = False
        if not are_there:
            raise _CalledOff(Outcome())

    def _command_for(self, company: Sequence[SeekOpened]) -> ArrangeMatch:
        """The command that arranges a quick match. It is public, so every policy rates it."""
        terms = company[0].terms
        options = UNSET if terms.options is None else terms.options
        bots = terms.seats - len(company)
        players = [*(seek.player for seek in company), *[None] * bots]
        skills = [*(seek.skill_thousandths for seek in company), *[0] * bots]
        teams = teams_in(self.catalogue.latest(terms.game), terms.seats, options)
        levels = (seek.bot_level or BotLevel.STRONG for seek in company)
        easiest = min(levels, key=list(BotLevel).index)
        return ArrangeMatch(
            terms.game,
            terms.seats,
            Visibility.PUBLIC,
            clock_seconds=terms.clock_seconds,
            bank=terms.bank,
            on_timeout=terms.on_timeout,
            options=options,
            signed=terms.signed or UNSET,
            players=tuple(players[index] for index in even_seating(skills, teams)),
            sought=True,
            bot_level=easiest.logged if bots else UNSET,
        )
